from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("articles", "0002_imports"),
    ]

    operations = [
        migrations.DeleteModel(
            name="Stamp",
        ),
    ]
