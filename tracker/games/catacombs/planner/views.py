from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.rules.catacombs.house.rows import label
from campaign.rules.catacombs.planner.wearing import Prospect, prospect_of
from campaign.rules.catacombs.state import Catacombs, Path
from tracker.games.catacombs.lists import page_of
from tracker.games.catacombs.planner.forms import PlanForm
from tracker.games.catacombs.planner.plan import Plan, percent
from tracker.games.catacombs.wear import Count, count_of, nearest_to_done
from tracker.games.catacombs.whereabouts import deciding_state, tokens_of
from tracker.web.access import CampaignRequest, member_view
from tracker.web.seam import Context, only_in


class Unworn(NamedTuple):
    path: Path
    progress: Count
    prospect: Prospect

    @property
    def chance(self) -> str:
        return percent(self.prospect.odds.arriving) if self.prospect.odds else ""

    @property
    def attempts(self) -> float | None:
        return float(attempts) if (attempts := self.prospect.attempts) else None


@member_view
@only_in("catacombs")
@require_safe
def planner(request: CampaignRequest) -> HttpResponse:
    form = PlanForm(request.viewer, request.GET)
    plan = (
        Plan(request.viewer, form.course, request.GET.get("before", ""), "ranked" in request.GET)
        if form.is_valid() and form.course
        else None
    )
    routes = [(route, label(route)) for route in form.state.house.route_table]
    context = {"form": form, "plan": plan, "routes": routes} | _wearing_in(request, form, plan)
    return render(request, "planner/planner.html", context)


def _wearing_in(request: CampaignRequest, form: PlanForm, plan: Plan | None) -> Context:
    """One traveller's paths that are not yet well-worn, led by the one being planned."""
    state: Catacombs = plan.course.state if plan else deciding_state(request.viewer)
    tokens = tokens_of(request.viewer)
    party = [who for who in tokens if who in form["who"].value() and who in state.characters]
    if not party:
        return {}
    asked = request.GET.get("walker")
    who = min(party, key=lambda each: (each != asked, each not in request.actor.characters))
    planned = {plan.course.path: plan.trip} if plan and plan.course.path else {}
    paths = [path for path in dict.fromkeys([*planned, *nearest_to_done(state, who)]) if state.wear(who, path).to_go]
    page = page_of(paths, request.GET)
    return {
        "walkers": [tokens[each] for each in party],
        "walker": tokens[who],
        "page": page,
        "unworn": [
            Unworn(
                path, count_of(state, who, path), prospect_of(state, who, path, form.chosen_route, planned.get(path))
            )
            for path in page
        ],
    }
