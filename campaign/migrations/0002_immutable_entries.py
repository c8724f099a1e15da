from django.db import migrations

from campaign.migrations import _triggers


class Migration(migrations.Migration):
    dependencies = [("campaign", "0001_record")]

    operations = [migrations.RunPython(_triggers.install, _triggers.remove)]
