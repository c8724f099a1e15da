"""A campaign, its log of entries, and the disposable projections of that log."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NoReturn

from django.db import connection, models


class WholeCampaigns(models.Manager["Campaign"]):
    def get_queryset(self) -> models.QuerySet["Campaign"]:
        """One that is still being loaded from an archive has no game yet, and exists for nobody."""
        return super().get_queryset().exclude(game="")


class Campaign(models.Model):
    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=80, unique=True)
    game = models.CharField(max_length=40)
    created_at = models.DateTimeField(auto_now_add=True)
    players_may_record = models.BooleanField(default=True)
    clock_offered = models.BooleanField(null=True, help_text="Its GM has been asked whether to keep the game's time.")

    # The ledger moves the rest under the campaign's lock, so save a campaign with `update_fields`.
    head = models.PositiveIntegerField(default=0, help_text="Position of the last entry. Never shown to a player.")
    seal = models.CharField(max_length=32, default="", help_text="Seal of the last entry.")
    last_correction = models.PositiveIntegerField(default=0, help_text="Position of the last correction.")
    table_version = models.PositiveIntegerField(default=0, help_text="Rises only when what players see changes.")
    private_versions = models.JSONField(
        default=dict, help_text="For each player who has written to the GM alone: rises when those notes change."
    )
    story_length = models.PositiveIntegerField(default=0, help_text="How many lines the story has.")
    projection_version = models.PositiveSmallIntegerField(default=0)

    objects = WholeCampaigns()
    with_arriving: ClassVar[models.Manager["Campaign"]] = models.Manager()

    def __str__(self) -> str:
        return self.name

    def version_for(self, actor_id: str, *, is_gm: bool) -> str:
        """Changes whenever what that person sees may have, and for a player at no other time."""
        if is_gm:
            return f"g{self.head}"
        private = self.private_versions.get(actor_id)
        return f"t{self.table_version}p{private}" if private else f"t{self.table_version}"

    def raise_private_versions(self, authors: Iterable[str]) -> None:
        # A new dict, since copies of the campaign share the old one.
        versions = self.private_versions
        self.private_versions = versions | {author: versions.get(author, 0) + 1 for author in authors}


class Entry(models.Model):
    """One action as it was recorded. Triggers in the database refuse to change or delete it."""

    campaign = models.ForeignKey(Campaign, models.DO_NOTHING, related_name="entries", db_index=False)
    position = models.PositiveIntegerField()
    uid = models.CharField(max_length=100, help_text="The action's `id`.")
    author = models.CharField(max_length=64, help_text="An actor's id, which outlives the account.")
    author_name = models.CharField(max_length=150)
    recorded_at = models.DateTimeField()
    gm_only = models.BooleanField()
    batch = models.CharField(max_length=100, blank=True, help_text="The import that brought it in.")
    digest = models.CharField(max_length=32, help_text="Of the request as sent, to recognise a retry.")
    correction = models.TextField(blank=True, help_text="JSON: what it does to the story, if it is a correction.")
    play = models.TextField(blank=True, help_text="JSON: the action, filled in, and its result.")
    events = models.TextField(blank=True, help_text="JSON: what was decided.")
    seal = models.CharField(max_length=32, help_text="A checksum of this entry and the seal before it.")

    class Meta:
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["campaign", "position"], name="entry_position"),
            models.UniqueConstraint(fields=["campaign", "uid"], name="entry_uid"),
        ]
        indexes = [
            models.Index(fields=["campaign", "position"], condition=~models.Q(correction=""), name="entry_corrections"),
            models.Index(fields=["campaign", "author", "position"], name="entry_author"),
        ]

    def __str__(self) -> str:
        return f"entry {self.position}"

    def delete(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("An entry is never deleted. Record a retraction instead.")


class Line(models.Model):
    """An entry's place in the story, with every correction applied. A projection."""

    pk = models.CompositePrimaryKey("campaign", "order")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="lines", db_index=False)
    order = models.TextField(help_text="Sorts in story order. Made of log positions, so never shown to a player.")
    uid = models.CharField(max_length=100)
    origin = models.PositiveIntegerField(help_text="Position of the entry that began the line.")
    version = models.PositiveIntegerField(help_text="Position of the entry whose action stands.")
    history = models.TextField(blank=True, help_text="Positions of its corrections, oldest first.")
    action = models.CharField(max_length=40)
    session = models.PositiveIntegerField()
    batch = models.CharField(max_length=100, blank=True)
    gm_only = models.BooleanField()
    retracted = models.BooleanField()
    kept = models.TextField(blank=True, help_text="The verdict that the GM chose to live with.")
    table_verdict = models.TextField(blank=True, help_text="How it would now come out for the table, if otherwise.")
    verdict = models.TextField(blank=True, help_text="The same, with GM-only entries counted too.")
    dispute = models.TextField(blank=True, help_text="That difference in words, for the GM.")
    disputed = models.BooleanField(help_text="There is a difference, and the GM has not kept it.")
    credited = models.TextField(blank=True, help_text="The characters whose count it adds to.")
    taken_back = models.PositiveIntegerField(help_text="On one line of an import taken back: how many lines went.")
    collapsed = models.BooleanField(help_text="It is one of the others, for which that line stands in the journal.")
    timing = models.TextField(blank=True, help_text="JSON: when it happened in the game's own time.")
    date = models.TextField(blank=True, help_text="That time as words, for a search.")
    table_timing = models.TextField(blank=True, help_text="The same for the table, if otherwise.")
    table_date = models.TextField(blank=True)
    relinks = models.TextField(blank=True, help_text="JSON: the links that an earlier release left as typed.")

    # Its terms, which a search scans. The longest comes last, so that SQLite need not read past it for the others.
    hangs_on = models.TextField(blank=True, help_text="It is shown only to whoever knows one of these ids.")
    closes = models.TextField(blank=True, help_text="The id of the thread that it closes, and is hidden with.")
    subjects = models.TextField(blank=True, help_text="The ids that it names, each after a mark that says how.")
    gm_words = models.TextField(blank=True, help_text="Of its secret passages, and of a name that was struck out.")
    words_if_named = models.TextField(blank=True, help_text="Said only to a reader who may hear every name in it.")
    words_if_withheld = models.TextField(blank=True, help_text="Said only to one who may not.")
    words = models.TextField(blank=True, help_text="What was typed in it, and what its sentence says to anyone.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "uid"], name="line_uid")]
        indexes = [
            models.Index(fields=["campaign", "session", "order"], name="line_session"),
            models.Index(fields=["campaign", "action", "order"], name="line_action"),
            models.Index(fields=["campaign", "batch", "order"], condition=~models.Q(batch=""), name="line_batch"),
            models.Index(fields=["campaign", "hangs_on"], condition=~models.Q(hangs_on=""), name="line_hangs_on"),
            models.Index(fields=["campaign", "order"], condition=models.Q(disputed=True), name="line_disputed"),
        ]

    def __str__(self) -> str:
        return self.uid


class Snapshot(models.Model):
    """Both states as they stood after one line of the story. A projection."""

    pk = models.CompositePrimaryKey("campaign", "order")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="snapshots", db_index=False)
    order = models.TextField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"snapshot at {self.order}"


# These two keep the campaign's lock short. `bulk_create` and `bulk_update` spend far longer building their SQL than the
# database does running it, and would hold it for seconds to write an import, or a correction that shifts the clock.


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    names, values = ", ".join(f'"{column}"' for column in columns), ", ".join(["%s"] * len(columns))
    _execute_many(f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({values})", rows)


def update_lines(campaign: Campaign, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row is the values of those columns, and then the order of the line that takes them."""
    setting = ", ".join(f'"{column}" = %s' for column in columns)
    _execute_many(f'UPDATE campaign_line SET {setting} WHERE "order" = %s AND campaign_id = {campaign.pk:d}', rows)


def _execute_many(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(statement, rows)
