from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_tvs_and_vacated_characters"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="seen_session",
            field=models.PositiveIntegerField(blank=True, help_text="The last that a player saw or read.", null=True),
        ),
    ]
