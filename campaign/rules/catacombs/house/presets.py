"""The tables that come ready made. Entries store only their keys, so a change here reaches every campaign on one."""

from msgspec import structs

from campaign.rules.catacombs.house.rows import EntranceRow, RouteRow
from campaign.rules.catacombs.house.tables import House

ISARN = House(
    city="Isarn",
    river="Kantele",
    unit="miles",
    routes=(
        RouteRow("Public", 10, "1/2", "Common knowledge, with about the traffic of an alley"),
        RouteRow("Illicit", 20, "1/4", "The ways of smugglers and others in the know"),
        RouteRow("Discreet", 30, "1/8", "The long way round, to be seen by no one"),
    ),
    entrances=(
        EntranceRow("Public", 0, 15, "2d6x500", False, "One that anybody in the city could point to"),
        EntranceRow("Logical", 5, 20, "2d6x250", False, "Where you would think to look: a pump-house or a big drain"),
        EntranceRow("Unusual", 10, 25, "2d6x100", True, "Beneath a bath-house, or in a smugglers' store"),
        EntranceRow("Obscure", 15, 30, "1d6x100", True, "Behind a statue, or by a barkeeper's goodwill"),
        EntranceRow("Secret", 20, "never", "none", True, "Deliberately hidden, and only ever discovered in play"),
    ),
    distance_dc=1,
    widest=9,
    river_dc=5,
    lost_dc=10,
    closer_dc=5,
    well_worn_dc=-10,
    faster_by=5,
    changes_by=5,
    skills=("Survival", "Knowledge (engineering)"),
    take10=True,
    advantage=False,
)

# Bonuses stay small in the fifth edition, so the steps between the rows are about half as long.
FIFTH_EDITION = structs.replace(
    ISARN,
    routes=tuple(structs.replace(row, dc=dc) for row, dc in zip(ISARN.routes, (8, 13, 18), strict=True)),
    entrances=tuple(
        structs.replace(row, dc=dc, know=know or row.know)
        for row, dc, know in zip(ISARN.entrances, (0, 2, 4, 6, 8), (10, 13, 16, 20, None), strict=True)
    ),
    river_dc=2,
    lost_dc=4,
    closer_dc=2,
    well_worn_dc=-5,
    skills=("Survival", "Investigation"),
    take10=False,
    advantage=True,
    edition="5e",
)

PRESETS = {"isarn": ISARN, "5e": FIFTH_EDITION}
KEPT_BY = {"5e": ("city", "river", "unit", "widest", "modifiers", "encounters")}
"""What a preset leaves as it is. An edition is not a city."""
