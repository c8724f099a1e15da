import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """Only projections change. Each campaign's are remade when it is next opened."""

    dependencies = [
        ("campaign", "0005_blocks"),
    ]

    operations = [
        migrations.DeleteModel(
            name="Term",
        ),
        migrations.DeleteModel(
            name="Times",
        ),
        migrations.DeleteModel(
            name="Line",
        ),
        migrations.RunSQL(
            sql="DELETE FROM campaign_snapshot",
            reverse_sql="",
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
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lines",
                        to="campaign.campaign",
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
                    "taken_back",
                    models.PositiveIntegerField(help_text="On one line of an import taken back: how many lines went."),
                ),
                (
                    "collapsed",
                    models.BooleanField(
                        help_text="It is one of the others, for which that line stands in the journal."
                    ),
                ),
                ("timing", models.TextField(blank=True, help_text="JSON: when it happened in the game's own time.")),
                ("date", models.TextField(blank=True, help_text="That time as words, for a search.")),
                ("table_timing", models.TextField(blank=True, help_text="The same for the table, if otherwise.")),
                ("table_date", models.TextField(blank=True)),
                (
                    "relinks",
                    models.TextField(blank=True, help_text="JSON: the links that an earlier release left as typed."),
                ),
                (
                    "hangs_on",
                    models.TextField(blank=True, help_text="It is shown only to whoever knows one of these ids."),
                ),
                (
                    "closes",
                    models.TextField(blank=True, help_text="The id of the thread that it closes, and is hidden with."),
                ),
                (
                    "subjects",
                    models.TextField(blank=True, help_text="The ids that it names, each after a mark that says how."),
                ),
                (
                    "gm_words",
                    models.TextField(
                        blank=True, help_text="Of its secret passages, and of a name that was struck out."
                    ),
                ),
                (
                    "words_if_named",
                    models.TextField(blank=True, help_text="Said only to a reader who may hear every name in it."),
                ),
                ("words_if_withheld", models.TextField(blank=True, help_text="Said only to one who may not.")),
                (
                    "words",
                    models.TextField(
                        blank=True, help_text="What was typed in it, and what its sentence says to anyone."
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["campaign", "session", "order"], name="line_session"),
                    models.Index(fields=["campaign", "action", "order"], name="line_action"),
                    models.Index(
                        condition=models.Q(("batch", ""), _negated=True),
                        fields=["campaign", "batch", "order"],
                        name="line_batch",
                    ),
                    models.Index(
                        condition=models.Q(("hangs_on", ""), _negated=True),
                        fields=["campaign", "hangs_on"],
                        name="line_hangs_on",
                    ),
                    models.Index(
                        condition=models.Q(("disputed", True)), fields=["campaign", "order"], name="line_disputed"
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("campaign", "uid"), name="line_uid")],
            },
        ),
    ]
