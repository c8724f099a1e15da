"""The story as one person may read it. Sentences are made as they are read, so names and secrets are always right."""

from campaign.journal.filters import Filters
from campaign.journal.reading import Journal, Page, Step
from campaign.journal.told import Corrected, Told

__all__ = ["Corrected", "Filters", "Journal", "Page", "Step", "Told"]
