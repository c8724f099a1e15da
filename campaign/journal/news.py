"""What has been written since a point in the log, for whoever passes the table's news on."""

from typing import NamedTuple

from django.db.models import Q

from campaign.log.codec import decode_correction
from campaign.models import Campaign

# A reveal is itself a secret entry, though what it reveals no longer is.
_PUBLIC = Q(gm_only=False) | Q(correction__startswith='{"kind":"reveal"')


class News(NamedTuple):
    position: int
    kind: str
    """The kind of correction, or blank for plain play."""
    about: str
    """The id of the journal's line. Its words are the journal's to give."""


def news_since(campaign: Campaign, position: int, most: int) -> list[News] | None:
    """What the table may hear of, imports apart. None if there is more than `most`."""
    public = campaign.entries.filter(_PUBLIC, position__gt=position, position__lte=campaign.head, batch="")
    backlog = public.order_by("position").values_list("position", "uid", "correction")[: most + 1]
    return None if len(backlog) > most else [each for entry in backlog for each in _news(*entry)]


def corrected_since(campaign: Campaign, position: int) -> set[str]:
    """The ids of the lines, secret ones too: hiding is itself a secret, and whoever passed the line on must act."""
    later = campaign.entries.filter(position__gt=position, position__lte=campaign.head).exclude(correction="")
    corrections = (decode_correction(text, at) for at, text in later.values_list("position", "correction"))
    return {target for each in corrections if each.kind != "insert" for target in each.targets}


def _news(position: int, uid: str, correction_text: str) -> list[News]:
    if not correction_text:
        return [News(position, "", uid)]
    correction = decode_correction(correction_text, position)
    if correction.kind == "insert":
        return [News(position, "insert", uid)]
    is_of_an_import = len(correction.targets) > 1 and correction.kind != "reveal"
    return [] if is_of_an_import else [News(position, correction.kind, target) for target in correction.targets]
