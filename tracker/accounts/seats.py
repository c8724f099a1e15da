"""Who sits at a campaign's table. A change holds the campaign's lock, so its checks stay true until it commits."""

from collections.abc import Collection, Iterable, Set
from itertools import chain

from campaign.ledger import unit_of_work
from campaign.models import Campaign
from campaign.rules.actor import ONLOOKER
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.accounts.models import Grant, Member, Role, User


def table_characters(campaign: Campaign, *, retired: bool = True) -> dict[str, str]:
    """Names by id, as the table knows them: offering one that the GM keeps hidden would give it away.

    Without `retired`, only those whom a player could take up.
    """
    characters = Viewer.of(campaign, ONLOOKER).characters()
    return {each.id: each.name for each in characters if retired or not (each.retired or each.npc)}


def as_merged(campaign: Campaign, characters: Iterable[str]) -> set[str]:
    """A seat keeps the id that it was given, so that undoing a merge gives the duplicate back."""
    return set(map(Viewer.of(campaign, ONLOOKER).state.canonical, characters))


def find_character(campaign: Campaign, wanted: str) -> str:
    (character,) = Viewer.as_player(campaign, wanted).actor.characters
    return character


MAX_MEMBERS = 200


def seat_gm(campaign: Campaign, user: User) -> Member:
    """Call this in the transaction that makes the campaign, or the site's owner may adopt it first."""
    seat, _ = Member.objects.update_or_create(
        campaign=campaign, user=user, defaults={"role": Role.GM}, create_defaults={"role": Role.GM, "name": user.name}
    )
    return seat


def seat_player(campaign: Campaign, user: User) -> Member:
    """Someone who already has a seat keeps it, and their role."""
    if seat := campaign.members.filter(user=user).first():
        return seat
    if campaign.members.count() >= MAX_MEMBERS:
        raise Invalid(f"This table is full: a campaign holds {MAX_MEMBERS} members.")
    return campaign.members.create(user=user, name=user.name)


def seat_tv(campaign: Campaign, user: User) -> Member:
    return campaign.members.get_or_create(user=user, defaults={"name": user.name, "role": Role.TV})[0]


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


def give_character(seat: Member, character: str) -> None:
    with unit_of_work(seat.campaign):
        seat.refresh_from_db(fields=["characters"])
        seat.characters = sorted({*seat.characters, character})
        seat.save(update_fields=["characters"])


def claim_character(seat: Member, character: str, among: Collection[str]) -> None:
    with unit_of_work(seat.campaign):
        if character not in among or character in played_characters(seat.campaign):
            raise Invalid("That character is no longer free. Choose another.")
        give_character(seat, character)


def change_seat(seat: Member, name: str, role: str, characters: Collection[str]) -> None:
    with unit_of_work(seat.campaign):
        if role != Role.GM:
            _keep_a_gm(seat)
            # Otherwise a GM could keep a way back in.
            seat.links.all().delete()
        if role != seat.role:
            seat.handovers.all().delete()
        _vacate(seat.campaign, set(seat.characters).difference(characters))
        Member.objects.filter(pk=seat.pk).update(name=name, role=role, characters=sorted(characters))


def amend_seat(seat: Member, name: str | None, role: str | None, gained: Set[str], lost: Set[str]) -> None:
    """Leaves the rest as it stands now, whoever has changed it meanwhile."""
    with unit_of_work(seat.campaign):
        seat.refresh_from_db(fields=["name", "role", "characters"])
        kept = {each for each in seat.characters if as_merged(seat.campaign, [each]).isdisjoint(lost)}
        change_seat(seat, name or seat.name, role or seat.role, kept.union(gained))


def remove_seat(seat: Member) -> None:
    """Whoever is removed has probably seen the table's many-use link, so that ends too."""
    with unit_of_work(seat.campaign):
        _keep_a_gm(seat)
        if not seat.is_tv:
            seat.campaign.links.filter(grant=Grant.PLAYER).delete()
        _vacate(seat.campaign, chain(*Member.objects.filter(pk=seat.pk).values_list("characters", flat=True)))
        seat.delete()


def hand_over(seat: Member, user: User) -> Member:
    """Seats another account in this place. The row is new, so the old holder's tokens and streams end with the old."""
    seat.refresh_from_db()
    seat.delete()
    return seat.campaign.members.create(
        user=user, actor_id=seat.actor_id, name=seat.name, role=seat.role, characters=seat.characters
    )


def _vacate(campaign: Campaign, characters: Iterable[str]) -> None:
    """A link for one of them may be in the hands of the player who has just lost them."""
    for character in characters:
        campaign.vacated_characters.get_or_create(character=character)
        campaign.links.filter(character=character).delete()


def _keep_a_gm(leaving: Member) -> None:
    if list(leaving.campaign.members.filter(role=Role.GM)) == [leaving]:
        raise Invalid(f"{leaving.name} is the only GM, and a campaign always keeps one. Make someone else a GM first.")
