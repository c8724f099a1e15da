"""The Sewers as a game: every action with its rule and its telling."""

from campaign.rules.events import SHARED_EVENTS
from campaign.rules.game import Game, Rule
from campaign.rules.sewers import actions, board, narration, pile, recap, report, stench, turns
from campaign.rules.sewers.events import EVENTS
from campaign.rules.sewers.state import Sewers
from campaign.rules.sewers.tables import Rulings
from campaign.rules.shared import SHARED_RULES, Retire, rulings_rule

GAME = Game(
    key="sewers",
    title="Sewers",
    blurb="Climb down under the City of Talisman, loot what the drains carry off, and mind the stench.",
    credit="The Sewers is a fan-made expansion for Talisman and its City. It is unofficial, and belongs to its author.",
    state=Sewers,
    events=(*SHARED_EVENTS, *EVENTS),
    rules=(
        Rule(actions.Move, "Move", board.move, narration.move, open_to="own"),
        Rule(
            actions.Climb,
            "Climb",
            board.climb,
            narration.climb,
            open_to="own",
            decisive=("at",),
            dispute=narration.space_dispute,
            searchable=("at",),
        ),
        Rule(
            actions.Forced,
            "Forced move",
            board.force,
            narration.forced,
            open_to="own",
            decisive=("by_table",),
            dispute=narration.space_dispute,
            searchable=("at",),
        ),
        Rule(
            actions.Stench,
            "Stench",
            stench.change_stench,
            narration.stench,
            open_to="own",
            decisive=("discarded",),
            dispute=narration.discard_dispute,
        ),
        Rule(actions.Wash, "Wash", stench.wash, narration.wash, open_to="own"),
        Rule(actions.Followers, "Followers", stench.change_followers, narration.followers, open_to="own"),
        Rule(
            actions.Enemy,
            "Meet an enemy",
            stench.meet_enemy,
            narration.enemy,
            open_to="own",
            decisive=("evaded",),
            dispute=narration.evasion_dispute,
            searchable=("at",),
        ),
        Rule(actions.Gain, "Gain objects", pile.gain, narration.gain, open_to="own"),
        Rule(actions.Lose, "Lose objects", pile.lose, narration.lose, open_to="own"),
        Rule(
            actions.Drop,
            "Drop objects",
            pile.drop,
            narration.drop,
            open_to="own",
            decisive=("flushed",),
            dispute=narration.flush_dispute,
            searchable=("at",),
        ),
        Rule(actions.Flush, "Flush objects", pile.flush, narration.flush),
        Rule(actions.Browse, "Look through the pile", pile.browse, narration.browse, open_to="own"),
        Rule(actions.Take, "Take from the pile", pile.take, narration.take, open_to="own", searchable=("at",)),
        Rule(actions.Count, "Life, gold or another counter", turns.count, narration.count, open_to="own"),
        Rule(actions.Turn, "Next turn", turns.begin_turn, narration.turn, open_to="anyone", may_be_secret=False),
        Rule(actions.Win, "Win the game", turns.win, narration.win, open_to="own", may_be_secret=False),
        Rule(actions.Character, "Character", board.describe_character, narration.character, open_to="anyone"),
        Rule(
            actions.Setup,
            "Set up the board",
            board.set_up,
            narration.setup,
            may_be_secret=False,
            arithmetic=narration.setup_arithmetic,
        ),
        *SHARED_RULES,
        Rule(
            Retire,
            "Dead or gone",
            pile.retire,
            narration.retire,
            decisive=("flushed",),
            dispute=narration.flush_dispute,
        ),
        rulings_rule(Rulings),
    ),
    report=report.report,
    changes=report.changes,
    recap=recap.RECAP,
)
