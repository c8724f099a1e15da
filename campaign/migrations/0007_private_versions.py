from django.db import migrations, models

from campaign.migrations._triggers import install, remove


class Migration(migrations.Migration):
    dependencies = [("campaign", "0006_terms_in_lines")]

    operations = [
        migrations.RunPython(remove, install),
        migrations.AddField(
            model_name="campaign",
            name="private_versions",
            field=models.JSONField(
                default=dict,
                help_text="For each player who has written to the GM alone: rises when those notes change.",
            ),
        ),
        migrations.RunPython(install, remove),
    ]
