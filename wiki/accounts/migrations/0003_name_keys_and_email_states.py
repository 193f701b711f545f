from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_initial")]

    operations = [
        # The databases disagree on Lower(), so PostgreSQL could refuse a backup made on SQLite.
        migrations.RemoveConstraint(model_name="user", name="one_user_per_name"),
        migrations.AddField(
            model_name="user",
            name="name_key",
            field=models.TextField(db_index=True, default="", editable=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="user",
            name="email_state",
            field=models.CharField(
                choices=[
                    ("unconfirmed", "Unconfirmed"),
                    ("inherited", "Inherited"),
                    ("confirmed", "Confirmed"),
                ],
                default="unconfirmed",
                max_length=20,
            ),
        ),
    ]
