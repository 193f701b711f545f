"""Hides the summaries in which find and replace quoted the text that it took out."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def hide_summaries(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    changes = apps.get_model("articles", "Change").objects.using(database)
    revisions = apps.get_model("articles", "Revision").objects.using(database)
    # Each such summary is also the reason of the replacement's own log entry.
    replacements = changes.filter(action="replace", reason=OuterRef("summary"))
    quoting = revisions.filter(Exists(replacements), summary__startswith="Replaced “")
    quoting.update(is_summary_hidden=True)


class Migration(migrations.Migration):
    dependencies = [("articles", "0004_hiding")]

    operations = [migrations.RunPython(hide_summaries, migrations.RunPython.noop)]
