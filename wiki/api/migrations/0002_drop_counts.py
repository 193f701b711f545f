from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("api", "0001_counts")]

    operations = [migrations.RunSQL("DROP TABLE IF EXISTS api_counts")]
