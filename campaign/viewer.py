"""The one door to read through. Every page, search, export and API reply asks a Viewer."""

import gc
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from msgspec import structs

from campaign.journal import Journal, authors
from campaign.journal.news import News, corrected_since, news_since
from campaign.log.codec import codec_of
from campaign.models import Campaign, Line
from campaign.projections import lines
from campaign.projections.snapshots import States
from campaign.projections.states import present, states_through
from campaign.projections.trails import Trail
from campaign.rules import notes
from campaign.rules.actions import Note
from campaign.rules.actor import ONLOOKER, Actor
from campaign.rules.names import did_you_mean
from campaign.rules.play import Play
from campaign.rules.refusals import Invalid
from campaign.rules.state import State
from campaign.rules.timing import Moment
from campaign.rules.values import UNSTORABLE, quoted

S = TypeVar("S", bound=State)

MOST_NAMES_IN_A_LIGHT_STATE = 2000


class Named(NamedTuple):
    id: str
    name: str
    retired: bool
    npc: bool = False


class Viewer:
    """A campaign as one person may see it, now or at some point of its story."""

    def __init__(self, campaign: Campaign, actor: Actor, point: str | None = None) -> None:
        self.campaign = campaign
        self._actor = actor
        self.codec = codec_of(campaign)
        self.game = self.codec.game
        self.point = point
        """The order of the last line that counts, or None for the present. Never shown to a player."""
        self._seats: tuple[frozenset[str], ...] = ()

    @classmethod
    def of(cls, campaign: Campaign, actor: Actor) -> "Viewer":
        return cls(campaign, actor)

    @classmethod
    def as_player(cls, campaign: Campaign, character: str) -> "Viewer":
        """As whoever plays the character of that name."""
        table, character = present(campaign).table, UNSTORABLE.sub("", character)[:200]
        for who in table.named(character):
            if who in table.characters:
                return cls(campaign, Actor("as-player", table.name(who), False, frozenset([who]), may_record=False))
        hint = did_you_mean(character, map(table.name, table.characters))
        raise Invalid(f"The players know of no character called {quoted(character)}.{hint}")

    @classmethod
    def for_all(cls, campaign: Campaign, seats: Iterable[frozenset[str]]) -> "Viewer":
        """Sees only what each of several players may see. A seat is the characters that one of them plays."""
        viewer = cls(campaign, ONLOOKER)
        viewer._seats = tuple(seats)
        return viewer

    @cached_property
    def actor(self) -> Actor:
        return self._actor.after_merges(self.now.states.table.merged) if self._actor.characters else self._actor

    @property
    def is_gm(self) -> bool:
        return self._actor.is_gm

    @property
    def is_past(self) -> bool:
        return self.point is not None

    @property
    def version(self) -> str:
        """Changes whenever what this person sees may have, and for a player at no other time."""
        return f"g{self.campaign.head}" if self.is_gm else f"t{self.campaign.table_version}"

    @cached_property
    def now(self) -> "Viewer":
        return Viewer(self.campaign, self._actor) if self.is_past else self

    @cached_property
    def journal(self) -> Journal:
        return Journal(self)

    @cached_property
    def states(self) -> States[State]:
        """The GM's and the table's, with nothing redacted. For the journal, never for a page."""
        if not self.is_past:
            return present(self.campaign)
        _make_room(self.now.states.gm)
        return states_through(self.campaign, self.point)

    @cached_property
    def state(self) -> State:
        """The game's state, with no trace of what is hidden from this person. It may be shared: never change it."""
        return self.redacted(self.states)

    def state_as(self, kind: type[S]) -> S:
        """The same, for the pages of the game whose state that is."""
        assert isinstance(self.state, kind)
        return self.state

    def deciding(self, *, gm_only: bool = False) -> State:
        """The state that this person's next action would be decided on. A GM's public one leaves secrets out."""
        return self.states.table if self.is_gm and not gm_only else self.state

    @cached_property
    def hidden(self) -> set[str]:
        """The places that may not be named to this person today."""
        return set() if self.is_gm else self._hidden_in(self.now.states.table)

    def redacted(self, states: States[State]) -> State:
        if self.is_gm:
            return states.gm
        hidden = self.hidden | self._hidden_in(states.table)
        # A place that has since been merged into a hidden one is hidden under its old name too.
        hidden.update(old for old, new in self.now.states.table.merged.items() if new in self.hidden)
        if not hidden:
            return states.table
        _make_room(states.table)
        return states.table.shown_without(hidden)

    # The names that these two were released under.
    folds = property(lambda self: self.states)

    def veiled(self, folds: States[State]) -> State:
        return self.redacted(folds)

    def name(self, subject: str) -> str:
        return self.state_as(State).name(subject)

    def subject_called(self, name: str, field: str) -> str:
        """The id of a character or place. One that is hidden from this person is refused like any unknown name."""
        name = UNSTORABLE.sub("", name)[:200]
        for subject in self.state_as(State).named(name):
            return subject
        hint = did_you_mean(name, map(self.name, self.state.subjects()))
        raise Invalid(f"There is no character or place called {quoted(name)}.{hint}", field)

    @property
    def game_time(self) -> Moment | None:
        """None without a clock. It is when a note would be written, since that is nobody's and takes no time."""
        timing = self.game.timing(self.state, Play(Note("")))
        return timing.moment if timing else None

    def characters(self) -> list[Named]:
        return [Named(who, self.name(who), each.retired, each.npc) for who, each in self.state.characters.items()]

    def report(self) -> dict[str, Any]:
        state = self.state
        rulings = structs.asdict(state.rulings) if state.rulings else {}
        shared = {"threads": notes.report(state), "rulings": rulings}
        return {"game": self.game.key, "session": state.session, **self.game.report(state), **shared}

    @property
    def undoable(self) -> str | None:
        """The id of this person's latest entry, unless someone else has corrected it since."""
        return authors.undoable_by(self.campaign, self.actor)

    def has_written(self, entry: str) -> bool:
        return authors.has_written(self.campaign, self.actor, entry)

    def written_among(self, entries: Sequence[str]) -> list[str]:
        return authors.written_among(self.campaign, self.actor, entries)

    def news_since(self, position: int, most: int) -> list[News] | None:
        return news_since(self.campaign, position, most)

    def corrected_since(self, position: int) -> set[str]:
        return corrected_since(self.campaign, position)

    def sees_more_than(self, entries: int) -> bool:
        """For a player this does not count the GM's secrets."""
        log = self.campaign.entries
        return (log.all() if self.is_gm else log.filter(gm_only=False))[entries:].exists()

    def after(self, entry: str) -> "Viewer":
        return self.through(self._order_of(entry))

    def before(self, entry: str) -> "Viewer":
        return self.through(lines.order_before(self.campaign, self._order_of(entry)))

    def around(self, first: str, last: str) -> tuple["Viewer", "Viewer"]:
        """Before one entry and after a later one, with the room and time of about one past state. Never change them.

        They are good only until this is next asked, and a run of them is quickest in the order of the story.
        """
        start, end = lines.order_before(self.campaign, self._order_of(first)), self._order_of(last)
        before, after, now = self.through(start), self.through(end), self.now.states
        then = self._trail.through(start)
        table = then.table.kept_beside(now.table)
        if self.is_gm and then.public:
            before.states = States(then.gm.kept_beside(now.gm), table, then.length)
        else:
            before.states = States(table, length=then.length)
        del then  # If the trail has to unpack another, it lets this one go first.
        after.states = self._trail.through(end)
        return before, after

    @cached_property
    def _trail(self) -> Trail:
        _make_room(self.now.states.gm)
        return Trail(self.campaign)

    def at_session(self, number: int) -> "Viewer":
        """At the end of that session, or of the last before it."""
        so_far = self._lines().filter(session__lte=number).order_by("-session", "-order")
        return self.through(so_far.values_list("order", flat=True).first() or lines.START)

    def through(self, point: str) -> "Viewer":
        past = Viewer(self.campaign, self._actor, point)
        past.now, past._seats = self.now, self._seats
        return past

    def in_todays_names(self) -> "Viewer":
        """The same moment, with everyone and everywhere called as the journal calls them."""
        if self.point is None:
            return self
        past = self.through(self.point)
        _rename(past.states.gm, like=self.now.states.gm)
        if past.states.public:
            _rename(past.states.public, like=self.now.states.table)
        return past

    def _hidden_in(self, table: State) -> set[str]:
        return table.hidden_from_any(self._seats or [self.actor.characters])

    def _order_of(self, entry: str) -> str:
        found = self._lines().filter(uid=UNSTORABLE.sub("\ufffd", entry)).values_list("order", "gm_only")
        for order, gm_only in found:
            if self.is_gm or not gm_only:
                return str(order)
        raise Invalid(f"There is no entry {quoted(entry)}.", "entry")

    def _lines(self) -> Any:
        self.now.states  # noqa: B018 (Reading the present remakes projections that are stale.)
        return Line.objects.filter(campaign=self.campaign)


def _make_room(like: State) -> None:
    """For another as large. Finished requests leave theirs to the collector, which counts objects and not bytes."""
    if len(like.names) > MOST_NAMES_IN_A_LIGHT_STATE:
        gc.collect()


def _rename(past: State, like: State) -> None:
    """What has since been merged keeps its own name, since it is still one of two."""
    for subject in past.names.keys() & like.names.keys():
        if past.names[subject] != like.names[subject]:
            past.call(subject, like.names[subject])
