"""Who sits at a campaign's table. A change holds the campaign's lock, so its checks stay true until it commits."""

from collections.abc import Collection, Iterable
from itertools import chain

from campaign.ledger import unit_of_work
from campaign.models import Campaign
from campaign.rules.actor import ONLOOKER
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.accounts.models import Grant, Member, Role, User

MAX_MEMBERS = 200


def table_characters(campaign: Campaign, *, retired: bool = True) -> dict[str, str]:
    """Names by id, as the table knows them: offering one that the GM keeps hidden would give it away.

    Without `retired`, only those whom a player could take up.
    """
    characters = Viewer.of(campaign, ONLOOKER).characters()
    return {each.id: each.name for each in characters if retired or not (each.retired or each.npc)}


def as_merged(campaign: Campaign, characters: Iterable[str]) -> set[str]:
    """A seat keeps the id that it was given, so that undoing a merge gives the duplicate back."""
    return set(map(Viewer.of(campaign, ONLOOKER).state.canonical, characters))


def players_of(campaign: Campaign, character: str) -> list[Member]:
    wanted = as_merged(campaign, [character])
    return [seat for seat in campaign.members.order_by("name") if wanted & as_merged(campaign, seat.characters)]


def find_character(campaign: Campaign, wanted: str) -> str:
    (character,) = Viewer.as_player(campaign, wanted).actor.characters
    return character


def seat_gm(campaign: Campaign, user: User) -> Member:
    """Call this in the transaction that makes the campaign, or the site's owner may adopt it first."""
    seat, _ = campaign.members.get_or_create(user=user, defaults={"name": user.name, "role": Role.GM})
    if not seat.is_gm:
        change_seat(seat, role=Role.GM)
    return seat


def seat_player(campaign: Campaign, user: User) -> Member:
    """Someone who already has a seat keeps it, and their role."""
    if seat := campaign.members.filter(user=user).first():
        return seat
    if campaign.members.count() >= MAX_MEMBERS:
        raise Invalid(f"This table is full: a campaign holds {MAX_MEMBERS} members.")
    return campaign.members.create(user=user, name=user.name)


def adopt_campaigns() -> None:
    """Gives the site's owner every campaign that nobody sits at, as those made on the command line are."""
    if owner := User.objects.filter(is_owner=True).first():
        for campaign in Campaign.objects.filter(members=None):
            seat_gm(campaign, owner)


def played_characters(campaign: Campaign) -> set[str]:
    """Those who have or have had a player, a GM included. They are not free for a newcomer to pick."""
    seats = campaign.members.values_list("characters", flat=True)
    vacated = campaign.vacated_characters.values_list("character", flat=True)
    return as_merged(campaign, chain(vacated, *seats))


def claim_character(seat: Member, character: str, among: Collection[str]) -> None:
    with unit_of_work(seat.campaign):
        if character not in among or character in played_characters(seat.campaign):
            raise Invalid("That character is no longer free. Choose another.")
        change_seat(seat, gained=[character])


def change_seat(
    seat: Member, *, name: str = "", role: str = "", gained: Iterable[str] = (), lost: Collection[str] = ()
) -> None:
    """Leaves the rest as it stands now, whoever has changed it meanwhile."""
    with unit_of_work(seat.campaign):
        seat.refresh_from_db(fields=["name", "role", "characters"])
        if role and role != seat.role:
            _keep_a_gm(seat)
            # Otherwise a GM could keep a way back in, and a link to a player's seat become one to a GM's.
            seat.links.all().delete()
            seat.handovers.all().delete()
        given_up = {each for each in seat.characters if not as_merged(seat.campaign, [each]).isdisjoint(lost)}
        _vacate(seat.campaign, given_up)
        seat.name, seat.role = name or seat.name, role or seat.role
        seat.characters = sorted({*seat.characters, *gained} - given_up)
        seat.save(update_fields=["name", "role", "characters"])


def remove_seat(seat: Member) -> None:
    """Whoever is removed has probably seen the table's many-use link, so that ends too."""
    with unit_of_work(seat.campaign):
        _keep_a_gm(seat)
        if not seat.is_tv:
            seat.campaign.links.filter(grant=Grant.PLAYER).delete()
        _vacate(seat.campaign, chain(*Member.objects.filter(pk=seat.pk).values_list("characters", flat=True)))
        seat.delete()


def hand_over(seat: Member, user: User) -> None:
    """Seats an account in this place. It is saved as a new row, so the old holder's tokens, links and streams end."""
    seat.refresh_from_db()
    seat.delete()
    seat.user = user
    seat.save()


def _vacate(campaign: Campaign, characters: Iterable[str]) -> None:
    """A link for one of them may be in the hands of the player who has just lost them."""
    for character in characters:
        campaign.vacated_characters.get_or_create(character=character)
        for link in campaign.links.filter(grant=Grant.CHARACTER):
            if as_merged(campaign, [link.character]) == as_merged(campaign, [character]):
                link.delete()


def _keep_a_gm(leaving: Member) -> None:
    if list(leaving.campaign.members.filter(role=Role.GM)) == [leaving]:
        raise Invalid(f"{leaving.name} is the only GM, and a campaign always keeps one. Make someone else a GM first.")
