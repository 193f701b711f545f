import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("browser", models.CharField(db_index=True, max_length=64)),
                ("browser_afterwards", models.CharField(db_index=True, max_length=64)),
                (
                    "received_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                (
                    "status",
                    models.PositiveSmallIntegerField(
                        help_text="Empty until it is answered.", null=True
                    ),
                ),
                ("headers", models.JSONField(default=dict)),
                ("cookies", models.JSONField(default=list)),
                ("content", models.BinaryField(default=b"")),
            ],
        ),
    ]
