"""Who is where, everyone's counts and the entrances that they know, in the digest's rows."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from campaign.rules.catacombs.entrances import End
from campaign.rules.catacombs.house.rows import label
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.names import fold_name
from campaign.rules.prose import duration, listed
from campaign.viewer import Viewer
from tracker.games.catacombs import whereabouts
from tracker.games.catacombs.wear import count_of, nearest_to_done, progress
from tracker.web.lazy import MadeOnDemand
from tracker.web.panels import Panel, Row

TONES = {"well-worn": "good", "relearning": "danger"}


def panels(viewer: Viewer) -> Iterator[Panel]:
    state, tokens = viewer.state_as(Catacombs), whereabouts.tokens_of(viewer)
    party = [who for who in tokens if not state.characters[who].npc]
    own = [who for who in tokens if who in viewer.actor.characters]
    for who in own:
        yield _counts(state, who, minor=False)
    yield Panel("Who is where", list(_whereabouts(state, list(tokens.values()))))
    yield Panel("Deadlines", list(_deadlines(state)))
    yield Panel("Entrances known", _entrances(state, own or party), in_chat=False)
    for who in party:
        if who not in own:
            yield _counts(state, who, minor=True)


def _counts(state: Catacombs, who: str, *, minor: bool) -> Panel:
    # With many characters most of these panels are left out, so their paths need not even be sorted.
    paths = cache(partial(nearest_to_done, state, who))

    def row(number: int) -> Row:
        count = count_of(state, who, path := paths()[number])
        words = f"{count.words} · blocked" if path in state.blocked else count.words
        return Row(count.title, words, progress(state, state.wear(who, path)), TONES.get(count.status, ""))

    rows = MadeOnDemand(row, range(len(state.characters[who].trips)))
    return Panel(f"{state.name(who)}’s paths", rows or ([] if minor else [Row("None walked yet.")]), minor=minor)


def _whereabouts(state: Catacombs, tokens: list[whereabouts.Token]) -> Iterator[Row]:
    def with_their_time(where: str, who: list[str]) -> str:
        return f"{where}, {duration(behind)} behind" if (behind := state.behind(who)) else where

    for lost in whereabouts.lost_groups_of(state, tokens):
        where = f"Lost on the way to {state.name(lost.lost.goal)}"
        yield Row(lost.names, with_their_time(where, lost.who), tone="danger")
    for group in whereabouts.groups_of(state, tokens):
        yield Row(listed(token.name for token in group.tokens), with_their_time(group.name, group.who))


def _deadlines(state: Catacombs) -> Iterator[Row]:
    for name, at in state.open_deadlines():
        left = at - (state.now or 0)
        words = f"{duration(left)} left" if left >= 0 else f"passed {duration(-left)} ago"
        yield Row(name, f"{state.moment(at)}: {words}", tone="danger" if left < 0 else "")


def _entrances(state: Catacombs, cast: list[str]) -> Sequence[Row]:
    """A place's own entrance is left out if it is of the usual kind, which anyone can find."""

    def title(end: End) -> str:
        return f"{state.name(end.place)}: {state.name(end.named)}" if end.named else state.name(end.place)

    def row(end: End) -> Row:
        knowers = [who for who in cast if end.is_known_to(state, who)]
        known = f", known to {listed(map(state.name, knowers))}" if len(knowers) < len(cast) else ""
        blocked = end.is_blocked(state)
        return Row(title(end), label(end.kind) + known + ", blocked" * blocked, tone="danger" * blocked)

    usual = state.house.usual_entrance
    ends = [End(place, each.entrance, own=True) for place, each in state.places.items() if each.entrance != usual]
    ends += [End(named.place, named.kind, entrance) for entrance, named in state.entrances.items()]
    found = (end for end in ends if any(end.is_known_to(state, who) for who in cast))
    return MadeOnDemand(row, sorted(found, key=lambda end: fold_name(title(end))))
