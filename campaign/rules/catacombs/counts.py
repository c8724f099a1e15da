"""The path counts, for a spreadsheet. The first four columns are those of a tally, so they can be imported."""

from campaign.rules.catacombs.report import report
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.game import Listing


def path_counts(state: Catacombs) -> Listing:
    rows = [
        (character["name"], *path["between"], path["trips"], path["status"], path["to_go"])
        for character in report(state)["characters"]
        for path in character["paths"]
    ]
    return Listing("Path counts", {"Who": 24, "From": 32, "To": 32, "Trips": 8, "Status": 14, "To go": 8}, rows)
