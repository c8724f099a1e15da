import re
from collections import Counter

from campaign.projections.verify import verify


def assert_nothing_lost(campaign, acknowledged):
    """Notes are counted by their text, so one that was stored again under another id would show."""
    stored = Counter(re.findall(r"Note ([\w-]+)\.", " ".join(campaign.entries.values_list("play", flat=True))))
    assert acknowledged
    assert set(acknowledged) <= set(stored)
    assert set(stored.values()) == {1}
    campaign.refresh_from_db()
    assert verify(campaign) == []
