"""Random play, corrected and partly secret, gives the times, deadlines and supplies that a plain model does."""

import random
from dataclasses import dataclass, field

import pytest

from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.rules.catacombs.calendars import DAY
from tests.support.stories import request

pytestmark = pytest.mark.once

CAST = ("Ada", "Bo", "Spy")
SUPPLIES = {"Oil": (90, "underground"), "Bread": (400, "always")}
START = 20 * 60


@dataclass
class Line:
    """Its times are minutes from the start of the day that the clock was set to."""

    id: str
    kind: str
    who: tuple
    secret: bool
    minutes: int = 0
    underground: int = 0
    at: int | None = None
    leaves_now: bool = False
    lost: bool = False
    name: str = ""
    change: int = 0
    struck: bool = False
    sent: dict = field(default_factory=dict)


class Model:
    def __init__(self, lines, *, gm):
        self.times, self.lost, self.deadlines = dict.fromkeys(CAST, START), set(), {}
        self.left = {who: {} for who in CAST}
        for line in lines:
            if not line.struck and (gm or not line.secret):
                self.play(line)

    @property
    def now(self):
        return max(self.times.values())

    def free_at(self, who):
        return max(self.times[each] for each in who)

    def live(self, who, minutes, underground):
        self.times[who] += minutes
        for name, left in self.left[who].items():
            self.left[who][name] = max(0, left - (minutes if SUPPLIES[name][1] == "always" else underground))

    def wait(self, who, until):
        minutes = max(0, until - self.times[who])
        self.live(who, minutes, minutes * (who in self.lost))

    def play(self, line):
        start = self.free_at(line.who)
        if line.kind == "deadline":
            self.deadlines[line.name] = line.at
        elif line.kind == "counter":
            left = self.left[line.who[0]]
            left[line.name] = max(0, left.get(line.name, 0) + line.change * SUPPLIES[line.name][0])
        elif line.kind in ("each", "until", "wait"):
            for who in line.who:
                ends = {"each": self.times[who] + line.minutes, "until": line.at, "wait": start + line.minutes}
                self.wait(who, ends[line.kind])
        else:
            start = self.now if line.leaves_now else max(start, line.at or 0)
            for who in line.who:
                self.wait(who, start)
                self.live(who, line.minutes, line.underground)
            if line.kind != "encounter":
                self.lost = self.lost | {*line.who} if line.lost else self.lost - {*line.who}


class Evening:
    def __init__(self, story, seed):
        self.story, self.dice, self.lines, self.day = story, random.Random(seed), [], 1
        story.do("character", name="Spy", at="Gate", npc=True)
        story.do("clock", id="clock", calendar="days", at="Day 1 20:00")

    def record(self):
        dice = self.dice
        kind = dice.choice(["trip", "trip", "move", "encounter", "wait", "each", "until", "deadline", "counter"])
        who = tuple(dice.sample(CAST, dice.randint(1, 3)))
        line = Line(f"line-{len(self.lines)}", kind, who, dice.random() < 0.25, minutes=dice.randint(1, 300))
        line.sent = getattr(self, f"_{kind}")(line, Model(self.lines, gm=line.secret)) | {"overrule": "A test."}
        result = self.story.do(**line.sent, id=line.id, gm_only=line.secret).result
        if kind == "trip":
            line.minutes, line.underground = result["minutes"] + result["walk_minutes"], result["minutes"]
        elif kind == "move":
            line.minutes = result["minutes"]
            line.underground = line.minutes * line.sent["underground"]
        self.lines.append(line)

    def _leaving(self, line, seen):
        if self.dice.random() < 0.3:
            line.at = seen.free_at(line.who) + self.dice.randint(0, 200)
            return {"leaves": f"Day {self.day + line.at // DAY} {hour(line.at)}"}
        line.leaves_now = line.who == ("Spy",) or self.dice.random() < 0.1
        return {"leaves": "now"} if line.leaves_now else {}

    def _trip(self, line, seen):
        line.lost = self.dice.random() < 0.35
        trip = {"action": "trip", "who": line.who, "from_": "Gate", "to": "Well", "miles": self.dice.randint(1, 4)}
        return trip | ({"outcome": "lost"} if line.lost else {"total": 60, "feet": 1320}) | self._leaving(line, seen)

    def _move(self, line, seen):
        walk = {"action": "move", "who": line.who, "to": "Gate", "miles": 2, "underground": self.dice.random() < 0.3}
        return walk | self._leaving(line, seen)

    def _encounter(self, line, seen):
        line.underground = line.minutes
        return {"action": "encounter", "who": line.who, "text": "Rats", "minutes": line.minutes}

    def _wait(self, line, seen):
        return {"action": "wait", "who": None if len(line.who) == len(CAST) else line.who, "minutes": line.minutes}

    def _each(self, line, seen):
        return self._wait(line, seen) | {"each": True}

    def _until(self, line, seen):
        return self._wait(line, seen) | {"minutes": None, "until": self._typed(line, seen.free_at(line.who))}

    def _deadline(self, line, seen):
        line.name = self.dice.choice(["Bell", "Tide", "Raid"])
        return {"action": "deadline", "name": line.name, "at": self._typed(line, seen.now)}

    def _typed(self, line, after):
        soon, tomorrow = after + line.minutes, (after // DAY + 1) * DAY + line.minutes
        ways = [(soon, hour(soon)), (soon, f"in {line.minutes} minutes"), (tomorrow, f"tomorrow {hour(tomorrow)}")]
        line.at, typed = self.dice.choice(ways)
        return typed

    def _counter(self, line, seen):
        line.name, line.change = self.dice.choice([*SUPPLIES]), self.dice.choice([-1, 2, 5])
        lasts, burns = SUPPLIES[line.name]
        counter = {"action": "counter", "who": line.who[0], "name": line.name, "change": line.change}
        return counter | {"lasts": lasts, "burns": burns}

    def correct(self):
        line, how = self.dice.choice(self.lines), self.dice.random()
        if how < 0.1:
            was, self.day = self.day, self.dice.randint(1, 9)
            for dated in self.lines:
                if dated.sent.get("leaves", "").startswith("Day"):
                    dated.at += (was - self.day) * DAY
            self.story.do("amend", entry="clock", with_=request("clock", calendar="days", at=f"Day {self.day} 20:00"))
        elif line.struck or how < 0.35:
            self.story.do("restore" if line.struck else "retract", entry=line.id)
            line.struck = not line.struck
        elif line.kind in ("trip", "encounter") and line.at is None:
            line.minutes = line.underground = self.dice.randint(60, 600)
            self.story.do("amend", entry=line.id, with_=request(**line.sent | {"minutes": line.minutes}))
        elif line.kind != "deadline":
            self.story.do("reveal" if line.secret else "hide", entry=line.id)
            line.secret = not line.secret

    def check(self):
        for reader, model in ((COMMAND_LINE, Model(self.lines, gm=True)), (ONLOOKER, Model(self.lines, gm=False))):
            report = self.story.viewer(reader).report()
            assert self.minutes(report["now"]) == model.now
            assert {each["name"]: self.minutes(each["time"]) for each in report["characters"]} == model.times
            assert {each["name"]: each["burning"] for each in report["characters"]} == model.left
            assert {each["name"]: self.minutes(each["at"]) for each in report["deadlines"]} == model.deadlines

    def minutes(self, moment):
        return (moment["day"] - self.day) * DAY + int(moment["time"][:2]) * 60 + int(moment["time"][3:])


def hour(time):
    return "{:02}:{:02}".format(*divmod(time % DAY, 60))


@pytest.mark.parametrize("seed", range(6))
def test_the_story_keeps_the_models_time(story, frequent_snapshots, seed):
    evening = Evening(story, seed)
    for step in range(60):
        (evening.correct if step > 5 and evening.dice.random() < 0.3 else evening.record)()
        evening.check()
