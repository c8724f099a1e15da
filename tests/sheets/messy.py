"""Thirty-six sessions as a GM might really have kept them, and the counts that they come to."""

import datetime
import random
from collections import Counter

from tests.sheets.builders import delimited

HAVEN = "Jeggare’s Haven"
MILES = {
    (HAVEN, "Market Stair"): "2,5",
    ("Lily’s Sanctum", "Market Stair"): "1,5 mi",
    ("Market Stair", "Quarry Gate"): "3",
}
PARTIES = {
    "Amiel & Brune": ("Amiel", "Brune"),
    "Amiel, Brune and Désirée": ("Amiel", "Brune", "Désirée"),
    " amiel + DESIREE ": ("Amiel", "Désirée"),
    "Brune": ("Brune",),
}


def messy_sheet():
    dice, counts = random.Random(36), Counter()
    rows = [["Sous Isarn: where we went"], ["kept by Gwen"], *[[]] * 7]
    rows.append(["SESSION", "Date", "Party", "Start", "Destination", "Distance", "River?", "Check", "Result", "Snacks"])
    for session in range(1, 37):
        opening = [session, f"{datetime.date(2025, 1, 3) + datetime.timedelta(weeks=session):%d/%m/%Y}"]
        party = "Amiel, Brune and Désirée" if session == 1 else dice.choice(list(PARTIES))
        path = dice.choice(list(MILES))
        for ends in (path, path[::-1]):
            spelt = ["Haven" if end == HAVEN and session % 3 == 0 else end for end in ends]
            roll = dice.choice([[dice.randint(19, 30), ""], ["", "Made it"], [dice.randint(19, 30), "SUCCESS"]])
            rows.append([*opening, party, *spelt, MILES[path], "x" * (HAVEN in path), *roll, "crêpes"])
            counts.update(f"{who}: {' – '.join(path)}" for who in PARTIES[party])
            opening = ["", ""]
        if session % 6 == 0:
            rows.append([""] * 10)
    rows.append(["", "", "Brune", "Lily’s Sanctum", "Quarry Gate", "3", "", 4, "arrived", ""])  # The GM was kind.
    counts["Brune: Lily’s Sanctum – Quarry Gate"] += 1
    return delimited(rows, ";", "windows-1252"), dict(counts)
