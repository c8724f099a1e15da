"""Reads and writes the stored story: its lines, and the snapshots along it."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter, ne

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value

from campaign.log.codec import codec_of, with_relinks
from campaign.log.entries import CHUNK
from campaign.log.story import START, StoryLine
from campaign.models import Campaign, Entry, Line, Snapshot, insert_rows, update_lines
from campaign.projections.terms import Terms
from campaign.rules.actor import Actor
from campaign.rules.fields import fields_of
from campaign.rules.links import relinked
from campaign.rules.notes import Note, Thread

Change = tuple[StoryLine, StoryLine]
"""A line as it is stored, and as it should be."""

COLUMNS = tuple(field for field in StoryLine.__struct_fields__ if field not in ("play", "events"))


def of_its_entry(column: str) -> Subquery:
    """A column of the entry that stands for a line.

    With a join, PostgreSQL would read all the entries for each line of a campaign that it has no statistics of.
    """
    return Subquery(Entry.objects.filter(campaign=OuterRef("campaign"), position=OuterRef("version")).values(column))


def read(rows: QuerySet[Line]) -> list[StoryLine]:
    """Each with the play and events of the entry that stands for it."""
    return [StoryLine(*row) for row in rows.values_list(*COLUMNS, of_its_entry("play"), of_its_entry("events"))]


def read_without_entries(rows: QuerySet[Line]) -> list[StoryLine]:
    return [StoryLine(*row) for row in rows.values_list(*COLUMNS)]


def line_called(campaign: Campaign, uid: str) -> StoryLine | None:
    return next(iter(read(campaign.lines.filter(uid=uid))), None)


def threads_among(campaign: Campaign, rows: QuerySet[Line], actor: Actor) -> dict[str, Thread]:
    codec, found = codec_of(campaign), {}
    author = Value(actor.id) if actor.is_gm else of_its_entry("author")
    for uid, version, relinks, text, by in rows.values_list("uid", "version", "relinks", of_its_entry("play"), author):
        play = with_relinks(codec.play(text, version), relinks)
        if isinstance(play.action, Note):
            found[uid] = Thread(uid, play, privy=by == actor.id)
    return found


def relinker(campaign: Campaign) -> Callable[[str], str]:
    """Gives a line of text that a state holds the links that an earlier release did not store."""

    @cache
    def relinks() -> dict[str, str]:
        actions = codec_of(campaign).game.actions.items()
        titled = [name for name, action in actions if any(f.is_text and f.kind == "name" for f in fields_of(action))]
        rows = campaign.lines.filter(action__in=titled).exclude(relinks="").values_list("relinks", flat=True)
        return {was: now for row in rows for was, now in json.loads(row).items()}

    return lambda stored: relinked(stored, relinks()) if "[[" in stored else stored


def by_author(author: str) -> Q:
    """They wrote the version that stands."""
    return Q(Exists(Entry.objects.filter(campaign=OuterRef("campaign"), position=OuterRef("version"), author=author)))


def between(campaign: Campaign, after: str, through: str) -> QuerySet[Line]:
    return campaign.lines.filter(order__gt=after, order__lte=through).order_by("order")


def in_chunks(campaign: Campaign, after: str, through: str) -> Iterator[list[StoryLine]]:
    while chunk := read(between(campaign, after, through)[:CHUNK]):
        yield chunk
        after = chunk[-1].order


def order_before(campaign: Campaign, order: str) -> str:
    earlier = campaign.lines.filter(order__lt=order).order_by("-order")
    return earlier.values_list("order", flat=True).first() or START


def add(campaign: Campaign, lines: Sequence[StoryLine], terms: Mapping[str, Terms]) -> None:
    """The terms are by the lines' ids. They are slow to make, so callers do that outside the lock."""
    values = attrgetter(*COLUMNS)
    rows = [(campaign.pk, *values(line), *terms[line.uid]) for line in lines]
    insert_rows(Line, ("campaign_id", *COLUMNS, *Terms._fields), rows)


def add_snapshots(campaign: Campaign, snapshots: Sequence[tuple[StoryLine, bytes]]) -> None:
    Snapshot.objects.bulk_create(Snapshot(campaign=campaign, order=line.order, data=data) for line, data in snapshots)


def update(campaign: Campaign, changed: Sequence[Change], terms: Mapping[str, Terms]) -> None:
    """Writes only the columns that differ, and the terms of those lines that have new ones."""
    if not changed:
        return
    stored, wanted = zip(*changed, strict=True)
    columns = [name for name in COLUMNS if any(map(ne, map(attrgetter(name), stored), map(attrgetter(name), wanted)))]
    if columns:
        update_lines(campaign, columns, [*map(attrgetter(*columns, "order"), wanted)])
    update_lines(campaign, Terms._fields, [(*terms[line.uid], line.order) for line in wanted if line.uid in terms])
