"""The characters that can be handed to a player."""

from campaign.models import Campaign
from campaign.rules.actor import ONLOOKER
from campaign.rules.names import did_you_mean, fold
from campaign.rules.refusals import Invalid
from campaign.rules.values import quoted


def table_characters(campaign: Campaign, *, retired: bool = True) -> dict[str, str]:
    """Names by id, as the table knows them: offering one that the GM keeps hidden would give it away."""
    from campaign.viewer import Viewer

    characters = Viewer.of(campaign, ONLOOKER).characters()
    return {character.id: character.name for character in characters if retired or not character.retired}


def find_character(campaign: Campaign, wanted: str) -> str:
    names = table_characters(campaign)
    for character, name in names.items():
        if fold(name) == fold(wanted):
            return character
    raise Invalid(f"The players know of no character called {quoted(wanted)}.{did_you_mean(wanted, names.values())}")
