import django.db.models.deletion
from django.db import migrations, models


def campaign_key() -> models.ForeignKey:
    return models.ForeignKey(
        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaign.campaign"
    )


class Migration(migrations.Migration):
    """Only projections change. Each campaign's are remade when it is next opened."""

    dependencies = [
        ("campaign", "0004_line_timing"),
    ]

    operations = [
        migrations.RunSQL("DELETE FROM campaign_line", migrations.RunSQL.noop),
        migrations.RemoveField(model_name="line", name="timing"),
        migrations.RemoveField(model_name="line", name="table_timing"),
        migrations.AddField(
            model_name="line",
            name="terms",
            field=models.BinaryField(default=b"", help_text="MessagePack: what it can be found by."),
            preserve_default=False,
        ),
        migrations.DeleteModel(name="Term"),
        migrations.CreateModel(
            name="Term",
            fields=[
                ("pk", models.CompositePrimaryKey("campaign", "term", "order", primary_key=True, serialize=False)),
                (
                    "term",
                    models.BinaryField(
                        help_text="Bytes, because they sort alike on every database and in every locale."
                    ),
                ),
                ("order", models.TextField(help_text="Where the block ends.")),
                ("lines", models.BinaryField(help_text="A bit for each line of the block.")),
                ("campaign", campaign_key()),
            ],
            options={"indexes": [models.Index(fields=["campaign", "order", "term"], name="term_order")]},
        ),
        migrations.CreateModel(
            name="Times",
            fields=[
                ("pk", models.CompositePrimaryKey("campaign", "order", primary_key=True, serialize=False)),
                ("order", models.TextField(help_text="Where the block ends.")),
                ("data", models.BinaryField()),
                ("campaign", campaign_key()),
            ],
            options={"verbose_name_plural": "times"},
        ),
    ]
