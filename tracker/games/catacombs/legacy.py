"""What a new character starts with when they take over from another."""

from collections.abc import Iterator

from campaign.rules.catacombs.entrances import End
from campaign.rules.catacombs.house.rows import SECRET
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.names import fold_name
from campaign.rules.prose import listed
from campaign.viewer import Viewer
from tracker.games.catacombs.whereabouts import Token, groups_of, lost_groups_of, tokens_of
from tracker.web.seam import Heirloom, Legacy


def legacy(viewer: Viewer, who: str) -> Legacy:
    """As the table knows things, since it is recorded in public. The party shares what all the others know."""
    table = viewer.deciding()
    assert isinstance(table, Catacombs)
    others = [
        token for token in tokens_of(viewer).values() if table.has(token.id) and not token.npc and token.id != who
    ]
    party, heirlooms = [token.id for token in others] or [who], {}
    for name, end in sorted(_secret_ends(table), key=lambda each: fold_name(each[0])):
        if knowers := [each for each in dict.fromkeys([*party, who]) if end.is_known_to(table, each)]:
            shared = {*party} <= {*knowers}
            label = name if shared else f"{name} (known to {listed(map(table.name, knowers))})"
            associate = all(end.is_owned_by(table, each) for each in party)
            request = {"action": "discover", "place": end.place, "entrance": end.named, "associate": associate}
            heirlooms[end.named or end.place] = Heirloom(label, shared, request)
    return Legacy(_start(table, who, others), "Secret entrances that they are shown", heirlooms)


def _start(table: Catacombs, who: str, others: list[Token]) -> dict[str, str]:
    """With whoever was with the one whom they follow, or else with the largest group."""

    def position(each: str) -> object:
        traveller = table.characters[each]
        return traveller.at, traveller.came_up_by, traveller.lost and (traveller.lost.goal, traveller.lost.party)

    companions = [group.who[0] for group in groups_of(table, others)]
    companions += [group.who[0] for group in lost_groups_of(table, others)]
    if (companion := min(companions, key=lambda each: position(each) != position(who), default=None)) is None:
        return {}
    traveller = table.characters[companion]
    if traveller.lost or traveller.came_up_by:
        return {"joins": companion}
    return {"at": traveller.at} if traveller.at else {}


def _secret_ends(state: Catacombs) -> Iterator[tuple[str, End]]:
    for subject, kind in state.kinds_in_use():
        if kind == SECRET and (named := state.entrances.get(subject)):
            yield f"{state.name(subject)}, at {state.name(named.place)}", End(named.place, kind, subject)
        elif kind == SECRET:
            yield state.name(subject), End(subject, kind, own=True)
