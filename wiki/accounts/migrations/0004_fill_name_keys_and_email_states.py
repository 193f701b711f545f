from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from wiki.accounts.names import name_key


def fill(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    users = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    for pk, username in list(users.values_list("pk", "username")):
        users.filter(pk=pk).update(name_key=name_key(username))
    users.exclude(email="").update(email_state="inherited")


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_name_keys_and_email_states")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
