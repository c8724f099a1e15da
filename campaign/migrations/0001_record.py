import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("slug", models.SlugField(max_length=80, unique=True)),
                ("game", models.CharField(max_length=40)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("players_may_record", models.BooleanField(default=True)),
                (
                    "head",
                    models.PositiveIntegerField(
                        default=0, help_text="Position of the last entry. Never shown to a player."
                    ),
                ),
                ("seal", models.CharField(default="", help_text="Seal of the last entry.", max_length=32)),
                (
                    "last_correction",
                    models.PositiveIntegerField(default=0, help_text="Position of the last correction."),
                ),
                (
                    "table_version",
                    models.PositiveIntegerField(default=0, help_text="Rises only when what players see changes."),
                ),
                ("story_length", models.PositiveIntegerField(default=0, help_text="How many lines the story has.")),
                ("projection_version", models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "campaign", "order", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("order", models.TextField()),
                ("data", models.BinaryField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="campaign.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("uid", models.CharField(help_text="The action's `id`.", max_length=100)),
                ("author", models.CharField(help_text="An actor's id, which outlives the account.", max_length=64)),
                ("author_name", models.CharField(max_length=150)),
                ("recorded_at", models.DateTimeField()),
                ("gm_only", models.BooleanField()),
                ("batch", models.CharField(blank=True, help_text="The import that brought it in.", max_length=100)),
                ("digest", models.CharField(help_text="Of the request as sent, to recognise a retry.", max_length=32)),
                (
                    "correction",
                    models.TextField(blank=True, help_text="JSON: what it does to the story, if it is a correction."),
                ),
                ("play", models.TextField(blank=True, help_text="JSON: the action, filled in, and its result.")),
                ("events", models.TextField(blank=True, help_text="JSON: what was decided.")),
                ("seal", models.CharField(help_text="A checksum of this entry and the seal before it.", max_length=32)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="entries",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "indexes": [
                    models.Index(
                        condition=models.Q(("correction", ""), _negated=True),
                        fields=["campaign", "position"],
                        name="entry_corrections",
                    ),
                    models.Index(fields=["campaign", "author", "position"], name="entry_author"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "position"), name="entry_position"),
                    models.UniqueConstraint(fields=("campaign", "uid"), name="entry_uid"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "campaign", "order", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "order",
                    models.TextField(
                        help_text="Sorts in story order. Made of log positions, so never shown to a player."
                    ),
                ),
                ("uid", models.CharField(max_length=100)),
                ("origin", models.PositiveIntegerField(help_text="Position of the entry that began the line.")),
                ("version", models.PositiveIntegerField(help_text="Position of the entry whose action stands.")),
                ("history", models.TextField(blank=True, help_text="Positions of its corrections, oldest first.")),
                ("action", models.CharField(max_length=40)),
                ("session", models.PositiveIntegerField()),
                ("batch", models.CharField(blank=True, max_length=100)),
                ("gm_only", models.BooleanField()),
                ("retracted", models.BooleanField()),
                ("kept", models.TextField(blank=True, help_text="The verdict that the GM chose to live with.")),
                (
                    "table_verdict",
                    models.TextField(blank=True, help_text="How it would now come out for the table, if otherwise."),
                ),
                ("verdict", models.TextField(blank=True, help_text="The same, with GM-only entries counted too.")),
                ("dispute", models.TextField(blank=True, help_text="That difference in words, for the GM.")),
                ("disputed", models.BooleanField(help_text="There is a difference, and the GM has not kept it.")),
                ("credited", models.TextField(blank=True, help_text="The characters whose count it adds to.")),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lines",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["campaign", "session", "order"], name="line_session"),
                    models.Index(
                        condition=models.Q(("batch", ""), _negated=True),
                        fields=["campaign", "batch", "order"],
                        name="line_batch",
                    ),
                    models.Index(
                        condition=models.Q(("disputed", True)), fields=["campaign", "order"], name="line_disputed"
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("campaign", "uid"), name="line_uid")],
            },
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "campaign", "term", "order", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "term",
                    models.BinaryField(
                        help_text="Bytes, because they sort alike on every database and in every locale."
                    ),
                ),
                ("order", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["campaign", "order", "term"], name="term_order")],
            },
        ),
    ]
