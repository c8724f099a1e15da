"""The Sewers as a game: the rules and events of each subject, collected."""

from campaign.rules.events import SHARED_EVENTS
from campaign.rules.game import Game
from campaign.rules.sewers import enemies, followers, moves, pile, recap, report, setup, stench, turns
from campaign.rules.sewers.state import Sewers
from campaign.rules.sewers.tables import Rulings
from campaign.rules.shared import SHARED_RULES, rulings_rule

GAME = Game(
    key="sewers",
    title="Sewers",
    blurb="Climb down under the City of Talisman, loot what the drains carry off, and mind the stench.",
    credit="The Sewers is a fan-made expansion for Talisman and its City. It is unofficial, and belongs to its author.",
    state=Sewers,
    events=(
        *SHARED_EVENTS,
        *moves.EVENTS,
        *stench.EVENTS,
        *followers.EVENTS,
        *enemies.EVENTS,
        *pile.EVENTS,
        *turns.EVENTS,
        *setup.EVENTS,
    ),
    rules=(
        *moves.RULES,
        *stench.RULES,
        *followers.RULES,
        *enemies.RULES,
        *pile.RULES,
        *turns.RULES,
        *setup.RULES,
        *SHARED_RULES,
        turns.RETIRE,  # After the shared rule that it replaces.
        rulings_rule(Rulings),
    ),
    report=report.report,
    changes=report.changes,
    recap=recap.RECAP,
)
