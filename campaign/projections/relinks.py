"""Releases 1.0 and 1.1 stored most links as they were typed. This works out what each meant to its author."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.db.models import Min, Q

from campaign.log.codec import codec_of, encode
from campaign.models import Campaign
from campaign.projections.snapshots import States
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.decider import cast_of
from campaign.rules.links import Linker
from campaign.rules.play import Play
from campaign.rules.shared import Rename
from campaign.rules.state import State


def _relinks(texts: Iterable[str], known: State) -> dict[str, str]:
    return Linker(known, known, bare_names=False).relinks(texts)


class Relinks:
    """It asks only of entries written no later than the one in hand, so its answers never change."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._names: dict[int, State] = {}

    def of_play(self, position: int, play: Play[Any], states: States[Any]) -> str:
        """What each link of a play meant, encoded as a line keeps it."""
        found = self.of(position, play.texts().values(), states, cast_of(play.action))
        return encode(found) if found else ""

    def of(self, position: int, texts: Iterable[str], states: States[Any], who: Iterable[str] = ()) -> dict[str, str]:
        """To mask a name that its author did not know would betray it. A player plays one of `who`."""
        if not (texts := [text for text in texts if "[[" in text]) or position not in self._authors:
            return {}
        author, is_correction = self._authors[position]
        if author == COMMAND_LINE.id or self._gm_since.get(author, position + 1) <= position:
            known = [states.gm, *([self._names_before(position)] if is_correction else [])]
            return Linker(states.gm, *known, bare_names=False).relinks(texts)
        table, seats = states.table, [[each] for each in who]
        if seats:
            return _relinks(texts, table.without(table.hidden_from_any(seats)))
        # A note does not say whose player wrote it. Its plain links were stored as ids if they knew the name, so those
        # that are left are guesses. Any other kind is taken as known if some character knew it.
        anyones = _relinks(texts, table.without(table.hidden_from(table.characters)))
        not_plain = {was: now for was, now in anyones.items() if any(mark in was for mark in "|#/")}
        return _relinks(texts, table.without(table.hidden_from(()))) | not_plain

    @cached_property
    def _authors(self) -> dict[int, tuple[str, bool]]:
        linking = self._campaign.entries.filter(Q(play__contains="[[") | Q(correction__contains="[["))
        return {at: (by, bool(fix)) for at, by, fix in linking.values_list("position", "author", "correction")}

    @cached_property
    def _gm_since(self) -> dict[str, int]:
        """The log holds no roles, so a GM is whoever has done something that a player could not."""
        only_a_gm = Q(gm_only=True) | ~Q(batch="") | (~Q(correction="") & ~Q(play="")) | Q(play__contains='"overrule":')
        for name, rule in codec_of(self._campaign).game.rule_named.items():
            if rule.open_to == "gm":
                only_a_gm |= Q(play__contains=f'"action":"{name}"')
        done = self._campaign.entries.filter(only_a_gm).order_by().values_list("author").annotate(Min("position"))
        return dict(done)

    def _names_before(self, position: int) -> State:
        """Whoever corrects the past knows the names that the story has yet to come to."""
        given = bisect_left(self._namings, (position,))
        if given not in self._names:  # An import into the past asks for the same ones at every row.
            names = State()
            for _, subject, name in self._namings[:given]:
                for namesake in names.named(name):
                    names.forget(namesake)
                names.call(subject, name)
            self._names = {given: names}
        return self._names[given]

    @cached_property
    def _namings(self) -> list[tuple[int, str, str]]:
        codec, found = codec_of(self._campaign), []
        naming = Q(play__contains='"introduced":') | Q(play__contains='"action":"rename"')
        for at, text in self._campaign.entries.filter(naming).order_by("position").values_list("position", "play"):
            play: Play[Any] = codec.play(text, at)
            if play.introduced:
                found.append((at, play.introduced, play.names[play.introduced]))
            elif isinstance(play.action, Rename) and play.action.name in play.names:
                found.append((at, play.action.name, play.action.to))
        return found
