"""Who is worth trying as navigator. However large the party, only a few of its members differ in what matters."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from campaign.rules.catacombs.actions import Trip
from campaign.rules.catacombs.entrances import End
from campaign.rules.catacombs.house.rows import SECRET
from campaign.rules.catacombs.rolls import usual_skill
from campaign.rules.catacombs.state import Catacombs, Path
from campaign.rules.catacombs.tables import Skill


class Lead(NamedTuple):
    turn: int
    """Its place in the party's own order, which settles ties."""
    who: str
    skill: Skill | None
    bonus: int
    untrained: bool


class Leaders:
    def __init__(self, state: Catacombs, trip: Trip) -> None:
        self.state, self._party = state, [(who, state.characters[who]) for who in trip.who]
        self.everyone = [Lead(turn, *way) for turn, way in enumerate(self._ways_to_lead(trip))]
        self._sorts: dict[tuple[End, ...], dict[Hashable, list[Lead]]] = {}
        self._worn: dict[Path, set[str]] = {}

    def best(self, path: Path | None, ends: Iterable[End]) -> dict[Hashable, Lead]:
        """Of each sort, whoever has the highest bonus. Those of one sort face the same DC and the same objections."""
        best: dict[Hashable, Lead] = {}
        worn = self._worn_by(path) if path else set()
        for sort, leads in self._by_sort(tuple(end for end in ends if end.kind == SECRET)).items():
            for is_worn in (False, True) if worn else (False,):
                if lead := next((each for each in leads if (each.who in worn) == is_worn), None):
                    best[sort, is_worn] = lead
        return best

    def _worn_by(self, path: Path) -> set[str]:
        if path not in self._worn:
            rulings = self.state.rulings
            walkers = [(who, each) for who, each in self._party if path in each.trips]
            self._worn[path] = {who for who, each in walkers if each.wear(path, rulings).status == "well-worn"}
        return self._worn[path]

    def _by_sort(self, secrets: tuple[End, ...]) -> dict[Hashable, list[Lead]]:
        if secrets not in self._sorts:
            state, self._sorts[secrets] = self.state, defaultdict(list)
            for lead in sorted(self.everyone, key=lambda each: -each.bonus):
                standing = [(end.is_known_to(state, lead.who), end.is_owned_by(state, lead.who)) for end in secrets]
                self._sorts[secrets][lead.untrained, *standing].append(lead)
        return self._sorts[secrets]

    def _ways_to_lead(self, trip: Trip) -> Iterator[tuple[str, Skill | None, int, bool]]:
        house = self.state.house
        given = trip.skill and house.skill_called(trip.skill)
        for who, traveller in self._party:
            usual = usual_skill(traveller, house)
            # An untrained skill is seldom the usual one, but the rules may allow it.
            better = (skill for skill in house.skill_values if traveller.bonus(skill) > traveller.bonus(usual))
            for skill in (given, *better):
                untrained = skill == "engineering" and skill not in traveller.trained
                yield who, skill, traveller.bonus(skill or usual), untrained
