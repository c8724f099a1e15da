"""The API against its own OpenAPI document, with requests that schemathesis makes up from it."""

import jsonschema_rs
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import negative_data_rejection, positive_data_acceptance

from tests.accounts.seats import make_gm
from tests.archive.stories import catacombs
from tracker.api.schemas import any_action
from tracker.api.tokens import make_token

# The rules refuse many a well-formed action, and forgive some that are not, such as a choice in capitals.
DECIDED_BY_THE_RULES = [negative_data_rejection, positive_data_acceptance]


@pytest.mark.once
@pytest.mark.long
def test_every_reply_is_one_that_the_document_describes(live_url):
    campaign = catacombs()
    headers = {"Authorization": f"Bearer {make_token(make_gm(campaign), 'Schemathesis')}"}
    schema = schemathesis.openapi.from_url(f"{live_url}/api/openapi.json")
    schema.validate()
    operations, answered = [each.ok() for each in schema.get_all_operations()], set()

    def check(operation, mode):
        ours = {"path_parameters": {"slug": campaign.slug}} if "{slug}" in operation.path else {}

        @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode, **ours))
        def call(case):
            reply = case.call_and_validate(headers=headers, excluded_checks=DECIDED_BY_THE_RULES)
            answered.add((operation.label, reply.status_code))

        call()

    for operation in operations:
        for mode in GenerationMode:
            check(operation, mode)
    assert len({label for label, status in answered if status == 200}) >= 3
    note = schema["/api/campaigns/{slug}/actions"]["POST"].Case(
        path_parameters={"slug": campaign.slug}, body={"action": "note", "text": "Hello"}
    )
    assert note.call_and_validate(headers=headers, excluded_checks=DECIDED_BY_THE_RULES).json()["ok"]


def test_the_document_describes_actions_as_people_send_them():
    is_valid = jsonschema_rs.validator_for(any_action()).is_valid
    trip = {"action": "trip", "who": "Amiel", "from": "Lost", "to": "Haven", "d20": "roll", "id": "t1"}
    assert is_valid(trip)
    assert is_valid(trip | {"who": ["Amiel", "Brune"], "d20": 20})
    assert is_valid({"action": "setup", "dice": [1, 2, 3]})
    assert is_valid({"action": "amend", "entry": "t1", "with": trip})
    assert is_valid(trip | {"route": "Storm drain", "modifiers": ["High tide", {"name": "Hunted", "dc": 2}]})
    wrongs = [{"d20": 21}, {"pace": "amble"}, {"route": 3}, {"modifiers": {"name": "Hunted"}}, {"mules": 2}]
    assert not any(is_valid(trip | wrong) for wrong in wrongs)
