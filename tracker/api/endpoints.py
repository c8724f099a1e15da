"""The API's four operations. Each reads through the token's Viewer and writes through the ledger, as the pages do."""

from typing import Any, Literal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from ninja import NinjaAPI, P, QueryEx
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from campaign.ledger import record, refusal_reply
from campaign.pages import Pages
from campaign.rules import limits
from campaign.rules.parsing import read_json
from campaign.rules.refusals import Forbidden, Invalid, Objection, Refusal
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.accounts.models import Member
from tracker.api.schemas import CampaignOut, JournalOut, Recorded, Refused, StateOut, any_action
from tracker.api.tokens import member_with
from tracker.web.access import UserRequest, user_view

LARGEST_PAGE = 500
REFUSALS = dict.fromkeys((401, 404, 422), Refused)


class MemberToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Member | None:
        return member_with(token)


class ApiRequest(HttpRequest):
    auth: Member


api = NinjaAPI(
    title="Wellworn",
    version="1",
    description="Read a campaign and record actions in it, with the rights and the view of one of its members.",
    auth=MemberToken(),
    docs_url=None,
    urls_namespace="api",
)
api.add_decorator(never_cache, mode="view")


@api.get("/campaigns", response={200: list[CampaignOut], 401: Refused}, operation_id="campaigns")
def list_campaigns(request: ApiRequest) -> list[dict[str, str]]:
    """A token is one member's, so it opens one campaign."""
    campaign = request.auth.campaign
    return [{"slug": campaign.slug, "name": campaign.name, "game": campaign.game, "role": request.auth.role}]


@api.get("/campaigns/{slug}/state", response={200: StateOut} | REFUSALS, operation_id="state")
def read_state(
    request: ApiRequest,
    slug: str,
    session: QueryEx[int | None, P(ge=0, le=limits.SESSION, description="At the end of this session.")] = None,
    entry: QueryEx[str | None, P(max_length=limits.ENTRY_ID, description="Just after this entry.")] = None,
) -> dict[str, Any]:
    """Where everyone is and what they have done: now, or at any point of the corrected story."""
    viewer = _viewer(request, slug)
    if session is not None and entry is not None:
        raise Invalid("Give “session” or “entry”, not both.")
    if session is not None and session > viewer.state.session:
        raise Invalid(f"There is no session {session} yet. The latest is {viewer.state.session}.", "session")
    if session is not None:
        viewer = viewer.at_session(session)
    elif entry is not None:
        viewer = viewer.after(entry)
    return viewer.report()


@api.get("/campaigns/{slug}/journal", response={200: JournalOut} | REFUSALS, operation_id="journal", exclude_unset=True)
def read_journal(
    request: ApiRequest,
    slug: str,
    cursor: QueryEx[str | None, P(max_length=limits.ENTRY_ID, description="`next`, or any entry’s id.")] = None,
    limit: QueryEx[int, P(ge=1, le=LARGEST_PAGE, description="Entries to a page.")] = 100,
    order: QueryEx[Literal["oldest", "newest"], P(description="Which come first.")] = "oldest",
    session: QueryEx[int | None, P(ge=0, le=limits.SESSION, description="Only this session.")] = None,
    search: QueryEx[str, P(max_length=200, description="The beginnings of words that an entry says.")] = "",
    about: QueryEx[str | None, P(max_length=limits.NAME, description="Only what is said of this name.")] = None,
) -> dict[str, Any]:
    """The story, a page at a time. Each entry appears once, even while others are being added."""
    viewer = _viewer(request, slug)
    filters = Filters(session=session, search=search, about=about and Pages(viewer).called(about, "about"))
    page = viewer.journal.page(filters, after=cursor, newest_first=order == "newest", size=limit)
    return {"entries": [item.report() for item in page.lines], "next": page.next}


@api.post(
    "/campaigns/{slug}/actions",
    response={200: Recorded, 403: Refused, 409: Refused, 413: Refused} | REFUSALS,
    operation_id="record",
    # The ledger's own parser reads the body, so that an action means the same here as on the command line.
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": {"schema": any_action()}}}},
)
def record_an_action(request: ApiRequest, slug: str) -> dict[str, Any]:
    """Give it an `id` of your own, and sending it again records nothing more and gets the first reply."""
    member = _member(request, slug)
    if len(body := request.read(limits.REQUEST_BYTES + 1)) > limits.REQUEST_BYTES:
        raise HttpError(413, f"An action may be at most {limits.REQUEST_BYTES:,} bytes long.")
    return record(member.campaign, member.actor, read_json(body)).reply()


def _member(request: ApiRequest, slug: str) -> Member:
    if slug != request.auth.campaign.slug:
        raise HttpError(404, "This token opens no campaign with that slug.")
    return request.auth


def _viewer(request: ApiRequest, slug: str) -> Viewer:
    member = _member(request, slug)
    return Viewer.of(member.campaign, member.actor)


def _refuse(request: HttpRequest, status: int, refusal: Refusal) -> HttpResponse:
    return api.create_response(request, refusal_reply(refusal), status=status)


@api.exception_handler(Refusal)
def _refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    status = 409 if isinstance(refusal, Objection) else 403 if isinstance(refusal, Forbidden) else 422
    return _refuse(request, status, refusal)


@api.exception_handler(HttpError)
def _turned_away(request: HttpRequest, error: HttpError) -> HttpResponse:
    return _refuse(request, error.status_code, Invalid(error.message))


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    message = "Send “Authorization: Bearer” and a token from the campaign’s Connections page. Yours may be revoked."
    response = _refuse(request, 401, Invalid(message))
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(ValidationError)
def _bad_parameter(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return _refuse(request, 422, Invalid(" ".join(f"“{each['loc'][-1]}”: {each['msg']}." for each in error.errors)))


@user_view
def try_the_api(request: UserRequest) -> HttpResponse:
    operations = [
        operation | {"path": path, "method": method.upper()}
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method, operation in methods.items()
    ]
    return render(request, "api/docs.html", {"operations": operations, "actions": any_action()["anyOf"]})
