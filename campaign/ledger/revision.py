"""A change to the log and its projections, worked out in memory and then written in one short transaction."""

from collections.abc import Mapping
from copy import copy
from functools import partial
from operator import attrgetter
from typing import Any

from msgspec import structs

from campaign.ledger import listeners
from campaign.log import entries, head
from campaign.log.codec import codec_of, encode
from campaign.log.entries import Correction, StoredEntry
from campaign.log.head import Overtaken
from campaign.log.story import END, StoryLine, anchor_of, order_of
from campaign.models import Campaign
from campaign.projections import lines
from campaign.projections.disputes import AS_PLAYED, AsPlayed, OtherStory, missing_from, verdict_on
from campaign.projections.projector import Projector
from campaign.projections.snapshots import Stale, States
from campaign.projections.states import present, remember, states_through
from campaign.projections.terms import INTRODUCES, LINKS, Terms, name_key, terms_of
from campaign.rules.actions import Action
from campaign.rules.actor import Actor
from campaign.rules.decider import decide
from campaign.rules.fields import fields_of
from campaign.rules.game import Rule
from campaign.rules.links import Linker, linked_in
from campaign.rules.notes import is_preparation
from campaign.rules.parsing import Request
from campaign.rules.play import Dice, Play, Scene, reworded, text_fields
from campaign.rules.refusals import Hidden
from campaign.rules.secret_passages import is_all_secret, without_secrets

_what_terms_depend_on = attrgetter("version", "credited", "retracted", "relinks")
_what_is_read = attrgetter("version", "retracted")


class Revision:
    def __init__(self, campaign: Campaign, actor: Actor) -> None:
        self.campaign, self.actor, self.codec = campaign, actor, codec_of(campaign)
        self.present: States[Any] = present(campaign)
        self.base = copy(campaign)
        """The campaign as it stood when `present` was."""
        self.entries: list[StoredEntry] = []
        self.added: list[StoryLine] = []
        self.changed: list[lines.Change] = []
        self.targets: list[StoryLine] = []
        """The lines that it corrects, or the one before which it inserts."""
        self.also_corrected: dict[str, StoryLine] = {}
        """By order, the lines that an import replaces or reveals, as it leaves them."""
        self._projector = Projector(campaign, self.present.copy())
        self._terms: dict[str, Terms] = {}
        self.relinked = lines.relinker(campaign)
        self._rewound_to: str | None = None
        self._told_to = order_of(self.base.head)

    @property
    def states(self) -> States[Any]:
        return self._projector.states

    @property
    def next_position(self) -> int:
        return self.base.head + len(self.entries) + 1

    def decide(self, request: Request, entry: StoredEntry, dice: Dice, replaces: Play[Any] | None = None) -> None:
        """Fill in the entry's play and events, on the state that its author and its audience allow."""
        actor, states, now = self.actor, self.states, self.present
        if actor.is_gm and not replaces:
            if request.envelope.gm_only is None:
                entry.gm_only = self._concerns_a_secret(request.action) or self._names_a_secret_page(request.action)
            entry.gm_only |= _is_all_secret(self.codec.game.rule_for(request.action), request)
        gm_in_public = actor.is_gm and not entry.gm_only
        state = states.table if gm_in_public else seen_by(actor, states)
        scene = Scene(state, actor, dice, entry.uid, replaces=replaces, unredacted=states.table)
        scene.is_linked = partial(self._is_linked, in_public=gm_in_public)
        scene.relinked = self.relinked
        if entry.gm_only and not actor.is_gm:
            own = self.campaign.lines.filter(lines.by_author(actor.id), uid__in=states.gm.threads, gm_only=True)
            scene.private_threads = own.count()
        if replaces:
            scene.amends = self.targets[0].uid
        if self.targets:
            scene.present = now.gm if actor.is_gm and entry.gm_only else now.table
        if gm_in_public:
            scene.secrets = now.gm if self.targets else states.gm
        try:
            play, events = decide(self.codec.game, scene, request)
        except Hidden as refusal:
            refusal.entry = introduction_of(self.campaign, refusal.subject)
            if self.codec.game.rule_for(request.action).may_be_secret and not replaces:
                refusal.message += " Or make this entry GM-only."
            raise
        entry.play, entry.events = encode(self._naming_the_struck_out(play)), encode(events)

    def _naming_the_struck_out(self, play: Play[Any]) -> Play[Any]:
        """An edited text may keep a link to what is in no state any more, and the GM still reads its name."""
        links = play.links or {}
        unnamed = {name for text in play.texts().values() for name, is_id, _ in linked_in(text) if is_id} - links.keys()
        if not (unnamed and self.actor.is_gm):
            return play
        struck = self.campaign.lines.filter(subjects__contains=INTRODUCES, retracted=True).values("version")
        found = entries.stored(self.campaign.entries.filter(position__in=struck))
        plays = (self.codec.play(each.play, each.position) for each in found)
        names = {each.introduced: each.names[each.introduced] for each in plays if each.introduced in unnamed}
        return structs.replace(play, links=links | names)

    def _concerns_a_secret(self, action: Action) -> bool:
        """Whether it would end something, such as a thread or a deadline, that only the GM knows of."""
        gm, table, concerns = self.states.gm, self.states.table, self.codec.game.rule_for(action).concerns
        return concerns(gm, action) and not concerns(table, reworded(action, Linker(table, gm).stored))

    def _names_a_secret_page(self, action: Action) -> bool:
        """Whether it would rename or merge one that the players have not heard of."""
        gm, table = self.states.gm, self.states.table
        names = (getattr(action, field.attribute) for field in fields_of(type(action)) if field.or_page)
        return any(
            not (gm.has(gm.page_called(name)) or table.has_page(name) or self._is_linked(name, in_public=True))
            and (gm.has_page(name) or self._is_linked(name, in_public=False))
            for name in names
        )

    def _is_linked(self, name: str, *, in_public: bool) -> bool:
        term = f"{' ' * in_public}{LINKS}{name_key(name)} "
        for line in self.added:
            terms = self._terms[line.uid]
            if term in terms.subjects and not (in_public and (line.gm_only or terms.hangs_on)):
                return True
        linking = self.campaign.lines.filter(subjects__contains=term, retracted=False)
        return (linking.filter(gm_only=False, hangs_on="") if in_public else linking).exists()

    def add(self, entry: StoredEntry) -> None:
        """Begin a line with an entry that has just been decided."""
        line = StoryLine.begun_by(entry, *(anchor.order for anchor in self.targets))
        play = self.codec.play(line.play, line.version)
        self._projector.tell(line, play)
        self.added.append(line)
        self._terms[line.uid] = terms_of(self.codec.game, line, play)

    def rewind(self, before: str) -> None:
        """Go back to just before a line, unless it is there or earlier already. `retell` must follow."""
        if before <= self._told_to:
            assert not self.added
            self._rewound_to = self._told_to = lines.order_before(self.base, before)
            self._projector.states = states_through(copy(self.base), self._rewound_to)

    def go_to(self, before: str) -> None:
        """Go back or on to just before a line, or to the story's END."""
        self.rewind(before)
        through = order_of(self.base.head) if before == END else lines.order_before(self.base, before)
        if through > self._told_to:
            self._retell(self._told_to, self.also_corrected, through)

    def retell(self, corrected: Mapping[str, StoryLine]) -> None:
        """Decide the rest of the story again, with these lines, by order, in place of the stored ones."""
        self._retell(self._told_to, {**self.also_corrected, **corrected}, order_of(self.base.head))

    def mark_as_inserted(self) -> None:
        """Have each entry since the last target say that it goes before this one, if there is one."""
        if not self.targets:
            return
        insert = encode(Correction("insert", (self.targets[0].uid,), diverged=(), complete=True))
        for entry in self.entries:
            entry.correction = entry.correction or insert

    def commit(self) -> None:
        """Call under the campaign's lock."""
        campaign = self.campaign
        if not self.entries:
            return
        if campaign.seal != self.base.seal:
            self._catch_up()
        for entry in self.entries:
            campaign.head = entry.position
            campaign.seal = entry.seal = entry.seal_after(campaign.seal)
            if entry.correction:
                campaign.last_correction = entry.position
        campaign.story_length = self.states.length
        campaign.table_version += self._changes_the_table()
        campaign.raise_private_versions(self._private_authors())
        entries.append(campaign, self.entries)
        head.save(campaign)
        remember(campaign, self.states)
        listeners.announce()
        if self._rewound_to is not None:
            campaign.snapshots.filter(order__gt=self._rewound_to).delete()
        lines.add(campaign, self.added, self._terms)
        lines.update(campaign, self.changed, self._terms)
        lines.add_snapshots(campaign, self._projector.snapshots)

    def _retell(self, after: str, corrected: Mapping[str, StoryLine], through: str) -> None:
        codec, as_played = self.codec, AsPlayed(self.base)
        for chunk in lines.in_chunks(self.base, after, through):
            uncorrected = None
            for was in chunk:
                line = corrected.get(was.order) or structs.replace(was)
                play = codec.play(line.play, line.version)
                verdict = verdict_on(codec.game, self.states, line, play)
                # If today's rules would reach that verdict anyway, it is not this correction's doing.
                if verdict is not AS_PLAYED and not missing_from(verdict.key):
                    if was.retracted or was.version != line.version:
                        anyway = as_played.verdict_on(line)
                    elif was.diverges:
                        anyway = AS_PLAYED
                    else:
                        uncorrected = uncorrected or OtherStory(codec, states_through(copy(self.base), after), chunk)
                        anyway = uncorrected.verdict_on(line)
                    verdict = AS_PLAYED if anyway.key == verdict.key else verdict
                self._projector.tell(line, play, verdict)
                if line != was:
                    self._change(was, line, play)
            after = chunk[-1].order
        self._told_to = through
        if through == order_of(self.base.head) and self.states.length != self.base.story_length + len(self.added):
            head.refresh(self.campaign)
            head.check_uncorrected(self.campaign, self.base)
            raise Stale

    def _change(self, was: StoryLine, line: StoryLine, play: Play[Any]) -> None:
        if _what_terms_depend_on(was) != _what_terms_depend_on(line):
            self._terms[line.uid] = terms_of(self.codec.game, line, play)
        if line.difference == was.difference and line.history == was.history:
            # A shift of the clock changes every later line, and nothing will read their entries again.
            was, line.play, line.events = structs.replace(was, play="", events=""), "", ""
        self.changed.append((was, line))

    def _catch_up(self) -> None:
        """Go ahead of whatever has been played meanwhile, as if this had been the quicker, and tell only that again."""
        self._check_only_played_since()
        end, known = order_of(self.base.head), len(self.changed)
        if self._rewound_to is None:
            self._rewound_to = end
        if not self.targets:
            self.targets = lines.read(lines.between(self.campaign, end, order_of(self.campaign.head))[:1])
            self.mark_as_inserted()
        self._renumber(self.campaign.head - self.base.head)
        self.base = copy(self.campaign)
        self._retell(end, {}, order_of(self.base.head))
        # What was shown and checked had no such dispute in it.
        if any(was.difference != line.difference for was, line in self.changed[known:]):
            raise Overtaken

    def _check_only_played_since(self) -> None:
        """A correction, an import, a new name or a new session could have changed what was decided here."""
        head.check_uncorrected(self.campaign, self.base)
        if not (self.targets or self.entries[0].batch):
            raise Overtaken
        own = {entry.uid for entry in self.entries}
        since = self.campaign.entries.filter(position__gt=self.base.head)
        # What ends a secret is itself secret, and might have been public had this reveal come first.
        if self._changes_an_audience() and since.filter(gm_only=True).exists():
            raise Overtaken
        for uid, batch, author in since.values_list("uid", "batch", "author"):
            # A player may undo only their latest entry, which would no longer be this one.
            if uid in own or batch or (author == self.actor.id and not self.actor.is_gm):
                raise Overtaken
        then, now = self.present, present(self.campaign)
        if (then.gm.session, then.gm.names, then.table.names) != (now.gm.session, now.gm.names, now.table.names):
            raise Overtaken

    def _renumber(self, by: int) -> None:
        """Others have taken the positions that these entries were to have."""
        for entry in self.entries:
            entry.position += by
        for line in self.added:
            line.origin = line.version = line.origin + by
            anchor = anchor_of(line.order)
            line.order = order_of(line.origin, self.targets[0].order if anchor == END else anchor)
        for was, line in self.changed:
            if line.history != was.history:
                line.history = " ".join(str(at + by * (at > self.base.head)) for at in line.positions[1:])
            if line.version != was.version:
                line.version += by

    def _changes_the_table(self) -> bool:
        return any(not entry.gm_only for entry in self.entries) or self._changes_an_audience()

    def _private_authors(self) -> set[str]:
        """The players whose notes to the GM alone this adds, corrects or closes."""
        authors = {entry.author for entry in self.entries if entry.is_private}
        if self.campaign.private_versions:
            touched = {line.uid for was, line in self.changed if _what_is_read(was) != _what_is_read(line)}
            touched |= {*self.present.gm.threads} ^ {*self.states.gm.threads}
            if touched:
                private = self.campaign.entries.filter(entries.PRIVATE, author__in=self.campaign.private_versions)
                authors |= {author for uid, author in private.values_list("uid", "author") if uid in touched}
        return authors

    def _changes_an_audience(self) -> bool:
        return any(was.gm_only != line.gm_only for was, line in self.changed)


def _is_all_secret(rule: Rule[Any], request: Request) -> bool:
    """Whether the players would be left an entry with nothing in it. What a character did is still something."""
    action, envelope = request
    if is_preparation(action):
        return True
    own = [getattr(action, name) or "" for name in text_fields(type(action))]
    if not (own and rule.may_be_secret) or hasattr(action, "who"):
        return False
    return all(map(is_all_secret, own)) and not without_secrets(envelope.note).strip()


def seen_by(actor: Actor, states: States[Any]) -> Any:
    if actor.is_gm:
        return states.gm
    hidden = states.table.hidden_from(actor.characters)
    return states.table.without(hidden) if hidden else states.table


def introduction_of(campaign: Campaign, subject: str) -> str | None:
    """The id of the entry that brought a character or place into the story."""
    standing = campaign.lines.filter(subjects__contains=f"{INTRODUCES}{subject} ", retracted=False)
    return standing.order_by("order").values_list("uid", flat=True).first()
