"""A campaign of each game with every action and every kind of event in it, secrets and corrections included."""

from tests.archive.stories import CANARY, STORIES, do


def catacombs():
    campaign = STORIES["catacombs"]()
    do(campaign, "session", number=7, title="Everything else", date="2026-04-03", game_date="21 Arodus 4723")
    do(campaign, "rulings", ends="harder", miles="up", speed_steps="each", exit_walk=False, lost_minutes=0)
    for name in ("Quarry Gate", "Quary Gate", "Pump-house"):
        do(campaign, "place", name=name)
    do(campaign, "place", name="Pump-house", entrance="unusual")
    do(campaign, "place", name="Smugglers’ Stair", entrance="secret", gm_only=True)
    do(campaign, "character", name="Colette", engineering=40, trained=["engineering"], dweller=2, at="Quarry Gate")
    do(campaign, "character", name="Amiel", speed=40)
    do(campaign, "discover", who="Colette", place="Hidden Vault", associate=True)
    do(campaign, "recall", who="Colette", place="Pump-house", d20=18, skill="engineering")
    do(campaign, "trip", who="Brune", from_="Lost", to="Quarry Gate", miles=1, total=30)
    do(campaign, "move", who="Amiel", to="Quarry Gate", underground=True)
    do(campaign, "pin", place="Quarry Gate", x=100, y=100, bank="left")
    do(campaign, "pin", place="Pump-house", x=400, y=500, bank="right")
    do(campaign, "pin", place="Jeggare’s Haven", remove=True)
    do(campaign, "scale", length=250, miles=1)
    party = {"who": ["Amiel", "Brune", "Colette"], "navigator": "Colette"}
    do(
        campaign,
        "trip",
        **party,
        to="Pump-house",
        route="illicit",
        close="close",
        d20=20,
        aid=2,
        bonus=3,
        pace="hustle",
    )
    do(campaign, "trip", **party, to="Quarry Gate", entrance="public", close_entrance="very_close", take10=True)
    do(
        campaign,
        "trip",
        who="Colette",
        to="Hidden Vault",
        miles=12,
        outcome="arrived",
        minutes=90,
        overrule="A long way",
    )
    do(campaign, "tally", who="Amiel", from_="Quary Gate", to="Pump-house", trips=10)
    do(campaign, "merge", name="Quary Gate", into="Quarry Gate")
    do(campaign, "trip", who="Amiel", from_="Quarry Gate", to="Pump-house", route="discreet", total=2)
    do(campaign, "trip", who="Colette", to="Quarry Gate", miles=1, total=40, gm_only=True)
    do(campaign, "retire", who=["Brune", "Colette"])
    do(campaign, "return", who="Colette")
    do(campaign, "undo", entry=do(campaign, "collapse", from_="Quarry Gate", to="Pump-house", who="Colette"))
    _entrances_and_threads(campaign)
    _a_night_by_the_clock(campaign)
    _another_city(campaign)
    return campaign


def _entrances_and_threads(campaign):
    do(campaign, "session", title="More ways in")
    do(campaign, "character", name="Guido", npc=True, speed=25, at="Pump-house", lives_there=True)
    do(campaign, "character", name="Guydo")
    do(campaign, "merge", name="Guydo", into="Guido")
    do(campaign, "entrance", place="Pump-house", name="The sluice", kind="secret", note="Behind the wheel.")
    do(campaign, "discover", who="Colette", place="Pump-house", entrance="The sluice")
    do(campaign, "block", place="Pump-house", entrance="The sluice")
    do(campaign, "block", from_="Quarry Gate", to="Pump-house")
    do(campaign, "unblock", from_="Quarry Gate", to="Pump-house")
    do(campaign, "block", from_="Café Noël", to="Pump-house", gm_only=True)
    do(campaign, "note", id="debt", text="[[Amiel]] owes 20 gp at [[Café Noël]].", about="Amiel", thread=True)
    do(campaign, "note", id="key", text="Who has the key to [[Hidden Vault]]?", thread=True)
    do(campaign, "note", id="plot", text=f"{CANARY} sails at dawn.", thread=True, gm_only=True)
    do(campaign, "close", entry="key")


def _a_night_by_the_clock(campaign):
    do(campaign, "session", title="By the clock")
    do(campaign, "clock", at="21 Arodus 4723 18:00")
    do(campaign, "deadline", name="The ship sails", at="06:00")
    do(campaign, "deadline", name="The bell", at="midnight")
    do(campaign, "deadline", name="The alarm", at="22:00", gm_only=True)
    party = {"who": ["Amiel", "Colette"], "navigator": "Colette"}
    do(campaign, "move", who=party["who"], to="Quarry Gate", minutes=15, overrule="Led out")
    do(campaign, "trip", **party, to="Pump-house", miles=2, total=45, feet=1500)
    do(campaign, "encounter", who="Amiel", text="Rats, and a *very* old ghoul.", minutes=10)
    do(campaign, "wait", who="Amiel", until="23:30")
    do(campaign, "wait", minutes=0)
    do(campaign, "trip", **party, to="Quarry Gate", outcome="turned_back")
    do(campaign, "deadline", name="The bell", done=True)
    do(campaign, "trip", who="Amiel", to="Quarry Gate", route="discreet", miles=3, total=1)
    do(campaign, "bearings", who="Amiel", total=22)
    do(campaign, "trip", who="Amiel", from_="Lost", to="an exit", exit="public", miles=0, total=2)
    tides = {"name": "Tides", "weekdays": ["Odd", "Even"], "festivals": [{"name": "Slack", "after": "Ebb"}]}
    tides["months"] = [{"name": "Ebb", "days": 40}, {"name": "Flood", "days": 41}]
    do(campaign, "clock", at="3 Flood 12 09:00", calendar=tides, weekday="Odd")
    do(campaign, "deadline", name="High water", at="5 Flood 12 04:00")


def _another_city(campaign):
    do(
        campaign,
        "house_rules",
        preset="5e",
        city="Ombre",
        unit="km",
        widest=9,
        modifiers=[{"name": "Flooded", "dc": 5}],
    )
    do(campaign, "character", name="Colette", bonuses=[{"skill": "Investigation", "bonus": 25}])
    roll = {"d20": 15, "skill": "Investigation", "modifiers": "Flooded"}
    do(campaign, "trip", who="Colette", to="Quarry Gate", km=2, metres=30, **roll)
    do(campaign, "retire", who="Guido", how="died")


def sewers():
    campaign = STORIES["sewers"]()
    do(campaign, "session", title="Everything else")
    do(campaign, "rulings", loot_when_forced=True)
    do(campaign, "character", name="Thief", at="South Side Alley", capacity=6)
    do(campaign, "rename", name="Thief", to="Élise")
    do(campaign, "gain", who="Élise", objects=["Helmet", "Mule", "Wand"])
    do(campaign, "lose", who="Élise", objects="Wand")
    do(campaign, "climb", who="Élise")
    do(campaign, "stench", id="foul", who="Élise", change=6)
    do(campaign, "enemy", who="Élise", name="Wolf", kind="animal")
    do(campaign, "enemy", who="Élise", name="Ghost", kind="other", at="Cesspool")
    do(campaign, "browse", who="Troll", objects="Water Bottle")
    do(campaign, "forced", who="Élise", to="Tavern", board="elsewhere")
    do(campaign, "wash", who="Élise", water="The river")
    do(campaign, "move", who="Élise", to="Fields", board="elsewhere")
    do(campaign, "retire", who="Troll")
    do(campaign, "return", who="Troll")
    do(campaign, "amend", entry="foul", with_={"action": "stench", "who": "Élise", "change": 1})
    do(campaign, "character", name="Toad", npc=True)
    do(campaign, "character", name="Tode")
    do(campaign, "merge", name="Tode", into="Toad")
    do(campaign, "followers", who="Élise", names="Guide")
    do(campaign, "counter", who="Élise", name="gold", change=3)
    do(campaign, "turn")
    do(campaign, "close", entry=do(campaign, "note", text="[[Troll]] owes a Sword.", thread=True))
    do(campaign, "note", id="friday", text="Play again on Friday?", thread=True)
    do(campaign, "win", who="Élise")
    do(campaign, "setup", dice=[2, 4, 6])
    do(campaign, "turn", who="Troll")
    do(campaign, "counter", who="Troll", name="life", change=6)
    return campaign
