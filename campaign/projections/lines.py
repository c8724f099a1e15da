"""Reads and writes the stored story: its lines, their terms, and the snapshots along it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter, ne
from typing import Any

from msgspec import msgpack

from campaign.log import sql
from campaign.log.codec import Codec, codec_of
from campaign.log.entries import CHUNK
from campaign.log.story import StoryLine
from campaign.models import Campaign, Line, Snapshot, Term
from campaign.projections.blocks import END as END
from campaign.projections.blocks import START as START
from campaign.projections.terms import terms_of
from campaign.rules.play import Play

TermRows = list[tuple[int, bytes, str]]
Change = tuple[StoryLine, StoryLine]
"""A line as it is stored, and as it should be."""

_TEXTS = ("play", "events")
COLUMNS = tuple(field for field in StoryLine.__struct_fields__ if field not in _TEXTS)
_values = attrgetter(*COLUMNS)
_indexed_by = attrgetter("version", "credited", "retracted")
_SELECTED = ", ".join(f'{"e" if field in _TEXTS else "l"}."{field}"' for field in StoryLine.__struct_fields__)
STANDING = "campaign_line l JOIN campaign_entry e ON e.campaign_id = l.campaign_id + 0 AND e.position = l.version"
"""Without the `+ 0`, PostgreSQL takes a campaign that it has no statistics for to be one row long, and reads all its
entries for each of its lines."""
_LINES = f"SELECT {_SELECTED} FROM {STANDING} WHERE l.campaign_id = %s"


def _select(campaign: Campaign, condition: str, *parameters: object) -> list[StoryLine]:
    return _as_lines(sql.select(f"{_LINES} AND {condition}", campaign.pk, *parameters))


def _as_lines(rows: Iterable[Sequence[Any]]) -> list[StoryLine]:
    lines = [StoryLine(*row) for row in rows]
    for line in lines:  # SQLite has no booleans, and a seal is made of an entry's text.
        line.gm_only, line.retracted, line.disputed = bool(line.gm_only), bool(line.retracted), bool(line.disputed)
    return lines


def line_called(campaign: Campaign, uid: str) -> StoryLine | None:
    return next(iter(_select(campaign, "l.uid = %s", uid)), None)


def lines_of_batch(campaign: Campaign, batch: str) -> list[StoryLine]:
    return _select(campaign, "l.batch = %s AND NOT (l.batch = '')", batch)


def lines_between(campaign: Campaign, after: str, through: str) -> Iterator[StoryLine]:
    for chunk in in_chunks(campaign, after, through, CHUNK):
        yield from chunk


def in_chunks(campaign: Campaign, after: str, through: str, size: int) -> Iterator[list[StoryLine]]:
    between = 'l."order" > %s AND l."order" <= %s ORDER BY l."order" LIMIT %s'
    while chunk := _select(campaign, between, after, through, size):
        yield chunk
        after = chunk[-1].order


def sessions_beside(
    campaign: Campaign, first: int, last: int, column: str, secrets: bool
) -> list[tuple[StoryLine, Any]]:
    """Their standing lines, each with one more column. To sort them here, SQLite would walk the whole story."""
    standing = f"l.session BETWEEN %s AND %s AND NOT l.retracted{'' if secrets else ' AND NOT l.gm_only'}"
    statement = f"SELECT {_SELECTED}, {column} FROM {STANDING} WHERE l.campaign_id = %s AND {standing}"
    rows = sql.select(statement, campaign.pk, first, last)
    return list(zip(_as_lines(row[:-1] for row in rows), (row[-1] for row in rows), strict=True))


def latest_lines(campaign: Campaign, most: int, through: str, *, secrets: bool) -> list[StoryLine]:
    visible = "" if secrets else " AND NOT l.gm_only"
    latest = f'l."order" <= %s{visible} ORDER BY l."order" DESC LIMIT {most:d}'
    return _as_lines(sql.select(sql.Prepared(f"{_LINES} AND {latest}"), campaign.pk, through))


def count_disputed(campaign: Campaign, through: str, up_to: int) -> int:
    statement = f'SELECT 1 FROM campaign_line WHERE campaign_id = %s AND disputed AND "order" <= %s LIMIT {up_to:d}'
    return len(sql.select(sql.Prepared(statement), campaign.pk, through))


def order_before(campaign: Campaign, order: str) -> str:
    earlier = Line.objects.filter(campaign=campaign, order__lt=order).order_by("-order")
    return earlier.values_list("order", flat=True).first() or START


def term_rows(campaign: Campaign, lines: Sequence[StoryLine]) -> TermRows:
    codec = codec_of(campaign)
    return [(campaign.pk, term.encode(), line.order) for line in lines for term in _terms(codec, line)]


def packed_terms(codec: Codec, line: StoryLine, play: Play[Any] | None = None) -> bytes:
    return msgpack.encode(_terms(codec, line, play))


def _terms(codec: Codec, line: StoryLine, play: Play[Any] | None = None) -> set[str]:
    return terms_of(codec.game, play or codec.play(line.play, line.version), line.credited, retracted=line.retracted)


def add(
    campaign: Campaign, lines: Sequence[StoryLine], snapshots: Mapping[str, bytes], terms: Sequence[bytes] = ()
) -> None:
    """Whoever adds many packs their `terms` beforehand, outside the lock."""
    terms = terms or [packed_terms(codec_of(campaign), line) for line in lines]
    rows = [(campaign.pk, *_values(line), each) for line, each in zip(lines, terms, strict=True)]
    sql.insert(Line, ("campaign_id", *COLUMNS, "terms"), rows)
    sql.insert(Snapshot, ("campaign_id", "order", "data"), [(campaign.pk, *each) for each in snapshots.items()])


def new_terms(codec: Codec, changed: Sequence[Change]) -> dict[str, bytes]:
    """By order, for the few whose terms are no longer the same."""
    return {line.order: packed_terms(codec, line) for was, line in changed if _indexed_by(was) != _indexed_by(line)}


def replace(campaign: Campaign, changed: Sequence[Change], terms: Mapping[str, bytes] | None = None) -> None:
    """As with `add`, whoever replaces many makes their `new_terms` beforehand."""
    if changed:
        terms = new_terms(codec_of(campaign), changed) if terms is None else terms
        stored, wanted = zip(*changed, strict=True)
        columns = [
            name for name in COLUMNS if any(map(ne, *(map(attrgetter(name), each) for each in (stored, wanted))))
        ]
        values = attrgetter(*columns, "order")
        sql.update(Line, columns, campaign.pk, [values(line) for _, line in changed if line.order not in terms])
        reworded = [(terms[line.order], *values(line)) for _, line in changed if line.order in terms]
        sql.update(Line, ["terms", *columns], campaign.pk, reworded)


def remove(campaign: Campaign, lines: Sequence[StoryLine]) -> None:
    for start in range(0, len(lines), 500):
        campaign.lines.filter(uid__in=[line.uid for line in lines[start : start + 500]]).delete()


def clear(campaign: Campaign, after: str, through: str, models: Sequence[type[Line | Term | Snapshot]]) -> None:
    for model in models:
        model.objects.filter(campaign=campaign, order__gt=after, order__lte=through).delete()
