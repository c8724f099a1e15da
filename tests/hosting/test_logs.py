import logging

import pytest

from tracker.hosting.logs import WithoutSecrets

TOKEN = "k3J-x9_QpL2mZ8vB7nR4tY6w"


def logged(message, error=None):
    record = logging.makeLogRecord({"msg": message, "exc_info": error and (type(error), error, None)})
    return WithoutSecrets().format(record)


@pytest.mark.parametrize(
    "message",
    [
        f"Internal Server Error: /join/{TOKEN}/",
        f"Not Found: /sign-in/?next=%2Fjoin%2F{TOKEN}%2F",
        f"POST https://discord.com/api/webhooks/1/{TOKEN}?wait=true",
        f"Authorization: Bearer {TOKEN}",
        f"Cannot connect to redis://:{TOKEN}@cache:6379/0",
    ],
)
def test_a_token_reaches_the_log_neither_in_a_message_nor_in_a_traceback(message):
    assert TOKEN not in logged(message) + logged("It failed", ValueError(message))


def test_the_rest_of_a_message_stays_readable():
    message = 'Internal Server Error: /c/isarn/journal/ in "/srv/tracker/a_rather_long_module_name.py"'
    assert logged(message) == message
