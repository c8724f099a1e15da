"""The links that let people in: making one, finding one, and what pressing its button does."""

import hashlib
import secrets
from datetime import timedelta

from axes.utils import reset as forget_failed_sign_ins
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from campaign.ledger import unit_of_work
from campaign.models import Campaign
from campaign.rules.names import fold
from campaign.rules.refusals import Invalid
from tracker.accounts import seats
from tracker.accounts.models import NAME_LENGTH, Grant, Link, Member, Role, User

INVITATION_LIFE = timedelta(days=7)
# These stand in for a password, and are made for someone who is waiting for them.
RECOVERY_LIFE = timedelta(days=1)


def make_link(grant: Grant, **about: object) -> str:
    """Returns the new link's path. It cannot be shown again, since only its digest is kept."""
    now = timezone.now()
    Link.objects.filter(expires_at__lte=now).delete()
    token = secrets.token_urlsafe(24)
    life = RECOVERY_LIFE if grant in (Grant.SEAT, Grant.ACCOUNT) else INVITATION_LIFE
    Link.objects.create(digest=digest_of(token), grant=grant, expires_at=now + life, **about)
    return reverse("join", args=[token])


def find_link(token: str) -> Link | None:
    return Link.objects.open().select_related("campaign", "seat", "account").filter(digest=digest_of(token)).first()


def owner_link() -> str | None:
    """A link that makes the site's owner, for as long as there is none."""
    return None if User.objects.filter(is_owner=True).exists() else make_link(Grant.OWNER)


def gm_link(campaign: Campaign) -> str:
    return make_link(Grant.GM, campaign=campaign)


def digest_of(secret: str) -> str:
    """What is stored of a link or an API token. Those are long and random, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def accept(link: Link, user: User | None, name: str = "", password: str = "", share: bool | None = None) -> User:
    """Grants what the link offers, to this account or to a new one, and returns the account to sign in.

    `share` answers whether to take the link's character too, should someone else play it by now.
    """
    if link.account:
        return _recover(link, link.account, password)
    if link.grant == Grant.TV:
        _check_browser_is_free(user)
        name = Role.TV.label
    newcomer = User(name=link.seat.name if link.seat else name)
    if not user:
        newcomer.set_password(password or None)  # Slow by design, so it is done before any lock is taken.
    with unit_of_work(link.campaign) if link.campaign else transaction.atomic():
        _use(link)
        if clash := name_clash(link, user, name):
            raise Invalid(clash, field="name")
        taken = bool(rivals_for(link, user))
        if taken and share is None:
            raise Invalid("Someone else plays this character now. Say what you would like to do.")
        user = user or _save_with_a_free_username(newcomer)
        _grant(link, user, character="" if taken and not share else link.character)
        if link.campaign and name:
            link.campaign.members.filter(user=user).update(name=name)
    return user


def seat_already_held(link: Link, user: User | None) -> Member | None:
    """The seat of someone to whom the link offers nothing new, such as the GM trying it out."""
    if link.grant == Grant.TV:
        return None
    seat = link.campaign.members.filter(user=user).first() if user and link.campaign else None
    return seat if seat and (seat.role != Role.PLAYER or link.grant in (Grant.PLAYER, Grant.SEAT)) else None


def rivals_for(link: Link, user: User | None) -> list[Member]:
    """Whoever else already plays the character that the link is for."""
    players = seats.players_of(link.campaign, link.character) if link.campaign and link.character else []
    return [seat for seat in players if not (user and seat.user_id == user.pk)]


def name_clash(link: Link, user: User | None, name: str = "") -> str:
    """Why a newcomer cannot sit down under that name, or else their account's. The journal tells people by name."""
    if not link.campaign or link.seat or link.grant == Grant.TV:
        return ""
    name, seated = name or (user.name if user else ""), dict(link.campaign.members.values_list("user", "name"))
    if (user and user.pk in seated) or fold(name) not in map(fold, seated.values()):
        return ""
    return (
        f"There is already a {name} at this table. If that is you, ask the GM for a fresh link to your seat. "
        "If not, add an initial."
    )


def _use(link: Link) -> None:
    """Of two people who press at once, only one deletes the row."""
    same = Link.objects.filter(grant=Grant.OWNER) if link.grant == Grant.OWNER else Link.objects.filter(pk=link.pk)
    if not (same.delete()[0] if link.works_once else same.exists()):
        raise Invalid("This link has just been used or revoked. Ask for a new one.")


def _grant(link: Link, user: User, character: str) -> None:
    if link.seat:
        seats.hand_over(link.seat, user)
    elif link.campaign and link.grant == Grant.GM:
        seats.seat_gm(link.campaign, user)
    elif link.campaign and link.grant == Grant.TV:
        link.campaign.members.get_or_create(user=user, defaults={"name": user.name, "role": Role.TV})
    elif link.campaign:
        seats.change_seat(seats.seat_player(link.campaign, user), gained=[character] if character else [])
    elif link.grant == Grant.OWNER:
        _make_owner(user)
    else:
        user.may_host = True
        user.save(update_fields=["may_host"])


def _check_browser_is_free(user: User | None) -> None:
    """A TV has an account of its own. It takes nobody's place in a browser, since they may have no way back in."""
    if user and (user.may_host or user.seats.exclude(role=Role.TV).exists()):
        raise Invalid(
            f"This browser is signed in as {user.name}, so anyone at it could open their pages. "
            "Open the link on the TV itself or in a private window, or sign out first."
        )


def _make_owner(user: User) -> None:
    if User.objects.filter(is_owner=True).exists():
        raise Invalid("This site already has an owner.")
    user.is_owner = user.may_host = True
    user.save(update_fields=["is_owner", "may_host"])
    # Nobody could start a campaign in the browser until now, so all of these came from the command line.
    for campaign in Campaign.objects.all():
        seats.seat_gm(campaign, user)


def _recover(link: Link, account: User, password: str) -> User:
    """Even with no new password the stored one changes, which signs every other device out.

    Whoever held such a device could have made tokens and links, so those end too.
    """
    account.set_password(password or None)
    with transaction.atomic():
        _use(link)
        account.save(update_fields=["password"])
        Link.objects.filter(account=account).delete()
        if account.is_owner:
            Link.objects.filter(grant=Grant.HOST).delete()
        for seat in account.seats.order_by("campaign"):
            with unit_of_work(seat.campaign):
                seats.hand_over(seat, account)
        forget_failed_sign_ins(username=account.username)
    return account


def _save_with_a_free_username(user: User) -> User:
    stem = slugify(User.normalize_username(user.name), allow_unicode=True)[: NAME_LENGTH - 8] or "player"
    user.username = stem
    while True:
        try:
            with transaction.atomic():
                user.save()
        except IntegrityError:
            user.username = f"{stem}-{secrets.randbelow(1_000_000)}"
        else:
            return user
