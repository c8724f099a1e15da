import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaign", "0002_immutable_entries"),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("discord_id", models.CharField(max_length=22)),
                ("token", models.CharField(max_length=128)),
                ("thread", models.CharField(blank=True, max_length=22)),
                (
                    "posts",
                    models.CharField(
                        choices=[("milestones", "Milestones and recaps"), ("entries", "Every entry")],
                        default="milestones",
                        max_length=10,
                    ),
                ),
                (
                    "extra",
                    models.CharField(
                        blank=True,
                        choices=[("test", "A test"), ("recap", "The latest session’s recap")],
                        help_text="What the GM has asked to have sent.",
                        max_length=10,
                    ),
                ),
                (
                    "posted_to",
                    models.PositiveIntegerField(help_text="Position of the last entry that has been dealt with."),
                ),
                (
                    "seen_version",
                    models.PositiveIntegerField(help_text="The campaign's table_version when all had been posted."),
                ),
                (
                    "gone",
                    models.BooleanField(
                        default=False, help_text="Discord no longer knows it, so it is never called again."
                    ),
                ),
                ("failures", models.PositiveIntegerField(default=0, help_text="In a row, since the last delivery.")),
                ("status", models.TextField(blank=True, help_text="How the last delivery went, in words for the GM.")),
                ("tried_at", models.DateTimeField(null=True)),
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="webhook", to="campaign.campaign"
                    ),
                ),
            ],
        ),
    ]
