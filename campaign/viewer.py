"""The one door to read through. Every page, search, export and API reply asks a Viewer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from django.db.models import Q, QuerySet
from msgspec import structs

from campaign.journal import Journal
from campaign.log.codec import codec_of, decode_correction
from campaign.log.entries import PRIVATE, entry_called
from campaign.log.story import START, StoryLine
from campaign.models import Campaign, Line
from campaign.projections.lines import by_author, line_called, order_before, relinker, threads_among
from campaign.projections.snapshots import States
from campaign.projections.states import present, states_through
from campaign.rules.actor import ONLOOKER, Actor
from campaign.rules.links import Linker
from campaign.rules.notes import Note, Thread
from campaign.rules.play import Play
from campaign.rules.refusals import UNSTORABLE, Invalid, did_you_mean, quoted
from campaign.rules.state import State
from campaign.rules.text import Reader, Reading, has_marks
from campaign.rules.timing import Moment

S = TypeVar("S", bound=State)

# A reveal is itself a secret entry, though what it reveals no longer is.
_PUBLIC = Q(gm_only=False) | Q(correction__startswith='{"kind":"reveal"')


class News(NamedTuple):
    """Something that was written, for whoever passes the table's news on."""

    position: int
    kind: str
    """The kind of correction, or blank for plain play."""
    about: str
    """The id of the journal's line. Its words are the journal's to give."""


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
        self.moment: dict[str, str] = {}
        """The `session` or `entry` by which that point was asked for, where links are to stay in the past."""
        self._seats: tuple[frozenset[str], ...] = ()
        self._now = None if point is None else Viewer(campaign, actor)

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
        return self.campaign.version_for(self._actor.id, is_gm=self.is_gm)

    # Neither of these is cached. That would make a reference cycle, and keep a request's entries long after it ends.

    @property
    def now(self) -> "Viewer":
        return self._now or self

    @property
    def journal(self) -> Journal:
        return Journal(self)

    @property
    def lines(self) -> QuerySet[Line]:
        """Those that this person may see, for the journal. Players are shown no imported row that is struck out."""
        found = self._all_lines()
        if self.is_gm:
            return found
        if unread := self.now._unread:
            found = found.exclude(unread).exclude(closes__in=found.filter(unread).values("uid"))
        return found.filter(Q(retracted=False) | Q(batch=""), _shown(self.campaign, self._actor))

    @cached_property
    def _unread(self) -> Q | None:
        """The entries that are nothing but text, of which this player may read none."""
        hung = self._all_lines().exclude(hangs_on="").values_list("hangs_on", flat=True).distinct()
        unknown = [ids for ids in hung if not any(map(self.state.has, ids.split()))]
        return Q(hangs_on__in=unknown) & ~Q(hangs_on="") & ~by_author(self._actor.id) if unknown else None

    @cached_property
    def states(self) -> States[State]:
        """The GM's and the table's, with nothing redacted. For the journal, never for a page."""
        if not self.is_past:
            return present(self.campaign)
        return states_through(self.campaign, self.point)

    @cached_property
    def state(self) -> State:
        """The game's state, with no trace of what is hidden from this person. It may be shared: never change it."""
        state = self.states.gm if self.is_gm else self._redacted(self.states.table)
        return self._reworded(state, self.now.state if self.is_past else state)

    def written(self, stored: str) -> str:
        """A line of text that a state holds, such as a deadline's name. Only a GM can have typed it."""
        return Reader(self.now.state, self.is_gm).written(self._relinked(stored))

    def _reworded(self, state: State, known: State) -> State:
        if not any(map(has_marks, state.texts())):
            return state
        return state.reworded(lambda stored: Reader(known, self.is_gm).written(self._relinked(stored)))

    @cached_property
    def _relinked(self) -> Callable[[str], str]:
        return self._now._relinked if self._now else relinker(self.campaign)

    def is_privy_to(self, author: str) -> bool:
        """Whether this person may read that author's secret passages."""
        return self.is_gm or author == self._actor.id

    def as_players_read(self, typed: str) -> Reading:
        """What this person is typing, as a player who knows no secret would read it once it is recorded."""
        table = self.now.states.table
        return Reader(table.without(table.hidden_from(()))).read(self._as_stored(typed))

    def as_its_author_reads(self, typed: str) -> Reading:
        return Reader(self.now.state, privy=True).read(self._as_stored(typed))

    def _as_stored(self, typed: str) -> str:
        return Linker(self.now.states.table, self.now.deciding(), self.now.state).stored(typed)

    def as_the_table(self) -> "Viewer":
        """The same moment, for a player who knows all that any of them does."""
        table = Viewer(self.campaign, replace(ONLOOKER, characters=frozenset(self.now.states.table.characters)))
        return table if self.point is None else table.through(self.point)

    def state_as(self, kind: type[S]) -> S:
        """The same, for the pages of the game whose state that is."""
        assert isinstance(self.state, kind)
        return self.state

    def deciding(self, *, gm_only: bool = False) -> State:
        """The state that this person's next action would be decided on. A GM's public one leaves secrets out."""
        if self.is_gm and not gm_only and self.states.table is not self.states.gm:
            return self._reworded(self.states.table, self.now.state)
        return self.state

    @cached_property
    def hidden(self) -> set[str]:
        """The places that may not be named to this person today, and whatever has been merged into one of those."""
        if self.is_gm:
            return set()
        table = self.now.states.table
        hidden = self._hidden_in(table)
        return hidden | {old for old, new in table.merged.items() if new in hidden}

    def _redacted(self, table: State) -> State:
        hidden = self.hidden | self._hidden_in(table)
        # A place that has since been merged into a hidden one is hidden under its old name too.
        hidden.update(old for old, new in self.now.states.table.merged.items() if new in self.hidden)
        return table.without(hidden) if hidden else table

    def name(self, subject: str) -> str:
        return self.state.name(subject)

    @property
    def game_time(self) -> Moment | None:
        """None without a clock. It is when a note would be written, since that is nobody's and takes no time."""
        timing = self.game.timing(self.state, Play(Note("")))
        return timing.moment if timing else None

    def characters(self) -> list[Named]:
        return [Named(who, self.name(who), each.retired, each.npc) for who, each in self.state.characters.items()]

    def threads(self) -> list[Thread]:
        """The open ones, oldest first. A state holds only their ids, so their words are read from the log."""
        return self._threads(self.open_threads)

    @property
    def open_threads(self) -> list[str]:
        return [*self.state.threads, *self._private_threads]

    @cached_property
    def _private_threads(self) -> list[str]:
        """Those that this player opened with the GM alone, which the table's state does not have."""
        if self.is_gm or self._actor.id not in self.campaign.private_versions:
            return []
        own = {*self.lines.filter(uid__in=self.states.gm.threads, gm_only=True).values_list("uid", flat=True)}
        return [entry for entry in self.states.gm.threads if entry in own]

    def gist(self, entry: str, *, with_secrets: bool = True) -> str:
        """The first words of a thread, open or closed. Blank for one that this person knows nothing of."""
        known = entry in self.state.threads or entry in self.state.closed
        threads = self._threads([entry] if known else [])
        return "".join(each._replace(privy=each.privy and with_secrets).gist(self.state) for each in threads)

    def report(self) -> dict[str, Any]:
        state = self.state
        rulings = structs.asdict(state.rulings) if state.rulings else {}
        shared: dict[str, Any] = {"threads": [thread.report(state) for thread in self.threads()], "rulings": rulings}
        shared["pages"] = [{"name": state.title(page), "kind": each.kind} for page, each in state.described().items()]
        return {"game": self.game.key, "session": state.session, **self.game.report(state), **shared}

    @property
    def undoable(self) -> str | None:
        """The id of this person's latest entry, unless someone else has corrected it since."""
        latest = latest_by(self.campaign, self.actor)
        return (
            latest if latest and self.actor.may_record and not is_ruled_on(self.campaign, self.actor, latest) else None
        )

    def written_among(self, entries: Sequence[str]) -> list[str]:
        """In the order of writing, and corrections too, which the journal has no line for."""
        storable = [uid for uid in entries if not UNSTORABLE.search(uid)]
        own = self.campaign.entries.filter(uid__in=storable, author=self.actor.id)
        return [uid for _, uid in sorted(own.values_list("position", "uid"))]

    def news_since(self, position: int, most: int) -> list[News] | None:
        """What the table may hear of, imports apart. None if there is more than `most`."""
        public = self.campaign.entries.filter(_PUBLIC, position__range=(position + 1, self.campaign.head), batch="")
        backlog = public.order_by("position").values_list("position", "uid", "correction")[: most + 1]
        return None if len(backlog) > most else [each for entry in backlog for each in _news(*entry)]

    def corrected_since(self, position: int) -> set[str]:
        """The ids of the lines, secret ones too: hiding is itself a secret, and whoever passed the line on must act."""
        later = self.campaign.entries.filter(position__range=(position + 1, self.campaign.head)).exclude(correction="")
        corrections = (decode_correction(text, at) for at, text in later.values_list("position", "correction"))
        return {target for each in corrections if each.kind != "insert" for target in each.targets}

    def sees_more_than(self, entries: int) -> bool:
        """For a player this does not count the GM's secrets."""
        log = self.campaign.entries
        return (log.all() if self.is_gm else log.filter(gm_only=False))[entries:].exists()

    def after(self, entry: str) -> "Viewer":
        return self.through(self._order_of(entry))

    def before(self, entry: str) -> "Viewer":
        return self.through(order_before(self.campaign, self._order_of(entry)))

    def at_session(self, number: int) -> "Viewer":
        """At the end of that session, or of the last before it."""
        so_far = self._all_lines().filter(session__lte=number).order_by("-session", "-order")
        return self.through(so_far.values_list("order", flat=True).first() or START)

    def through(self, point: str) -> "Viewer":
        past = Viewer(self.campaign, self._actor, point)
        past._now, past._seats = self.now, self._seats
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
        for order in self.lines.filter(uid=UNSTORABLE.sub("\ufffd", entry)).values_list("order", flat=True):
            return order
        raise Invalid(f"There is no entry {quoted(entry)}.", "entry")

    def _all_lines(self) -> QuerySet[Line]:
        self.now.states  # noqa: B018 (Reading the present remakes projections that are stale.)
        return Line.objects.filter(campaign=self.campaign)

    def _threads(self, entries: Sequence[str]) -> list[Thread]:
        found = threads_among(self.campaign, self.lines.filter(uid__in=entries), self._actor) if entries else {}
        return [found[entry] for entry in entries if entry in found]


def _shown(campaign: Campaign, player: Actor) -> Q:
    """The table's lines, and the notes that this player wrote to the GM alone."""
    if player.id not in campaign.private_versions:
        return Q(gm_only=False)
    own = campaign.entries.filter(PRIVATE, author=player.id).values("position")
    return Q(gm_only=False) | Q(action="note", origin__in=own)


def may_read(campaign: Campaign, actor: Actor, line: StoryLine) -> bool:
    return actor.is_gm or not line.gm_only or campaign.lines.filter(_shown(campaign, actor), uid=line.uid).exists()


def latest_by(campaign: Campaign, actor: Actor) -> str | None:
    own = campaign.entries.filter(author=actor.id).order_by("-position")
    if actor.is_gm or actor.id not in campaign.private_versions:
        own = own.filter(gm_only=False)
    return own.values_list("uid", flat=True).first()


def is_ruled_on(campaign: Campaign, actor: Actor, uid: str) -> bool:
    """Whether someone else has corrected the line that this entry began or concerns, as far as the table can see."""
    line = line_called(campaign, uid)
    if line is None and (entry := entry_called(campaign, uid)) and entry.correction:
        line = line_called(campaign, decode_correction(entry.correction, entry.position).targets[0])
    if line is None or not line.history or not may_read(campaign, actor, line):
        return False
    by_others = campaign.entries.filter(position__in=line.positions[1:]).exclude(author=actor.id)
    # An amendment made while the entry was hidden counts too, since it is what the table now reads.
    seen = Q(correction__startswith='{"kind":"retract"') | Q(correction__startswith='{"kind":"restore"')
    return by_others.filter(seen if line.gm_only else Q(gm_only=False)).exists() or by_others.exclude(play="").exists()


def _news(position: int, uid: str, correction_text: str) -> list[News]:
    if not correction_text:
        return [News(position, "", uid)]
    correction = decode_correction(correction_text, position)
    if correction.kind == "insert":
        return [News(position, "insert", uid)]
    is_of_an_import = len(correction.targets) > 1 and correction.kind != "reveal"
    return [] if is_of_an_import else [News(position, correction.kind, target) for target in correction.targets]


def _rename(past: State, like: State) -> None:
    """What has since been merged keeps its own name, since it is still one of two."""
    for subject in past.names.keys() & like.names.keys():
        if past.names[subject] != like.names[subject]:
            past.call(subject, like.names[subject])
