"""Every route of the site, and who may open it. A route that is not named here fails the walk."""

from itertools import product

from django.urls import URLResolver, get_resolver, reverse

ROUTES = {
    "anyone": "sign-in sign-out join manifest pockets pocket-worker api-docs api:openapi-json api:api-root",
    "signed in": "campaigns account import-example",
    "host": "new-campaign new-from demo import-campaign restore restore-job",
    "owner": "hosts dismiss-host revoke-host-link download-backup",
    "member": """
        dashboard more rules character choose-character stop-view-as actions act refresh-form
        reading pages page page-names
        places place paths path map map-image planner sewers-spaces sewers-space sewers-games
        journal entry resume catch-up sessions session print-session print-campaign charts past past-session past-entry
        export download export-job export-file connections new-token revoke-token
        stream display display-stream pocket
    """,
    "gm": """
        members member set-up-tv take-over hand-over-seat remove-member view-as revoke-link campaign-settings
        delete-campaign edit-rules save-rules load-rules
        preparation amend insert decide-again retract restore-entry undo-correction
        import import-take-back import-sheet import-choose import-confirm import-discard
        decline-clock map-picture share-map line-up-map remove-map
        connect-discord discord-posts test-discord discord-recap disconnect-discord
    """,
    "token": "api:list_campaigns api:read_state api:read_journal api:record_an_action",
}
OPEN_TO = {name: who for who, names in ROUTES.items() for name in names.split()}


def every_route(resolver=None, namespace="", inherited=()):
    """The name of each route in the URL configuration, with the names of its parameters."""
    for each in (resolver or get_resolver()).url_patterns:
        parameters = (*inherited, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            yield from every_route(each, f"{each.namespace}:" if each.namespace else namespace, parameters)
        else:
            yield f"{namespace}{each.name or each.pattern}", parameters


def addresses(name, parameters, samples):
    """The route filled in with every combination of the samples, which are lists by parameter."""
    for values in product(*(samples[parameter] for parameter in parameters)):
        yield reverse(name, kwargs=dict(zip(parameters, values, strict=True)))
