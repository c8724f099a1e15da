from django.urls import URLPattern, URLResolver, include, path, register_converter

from tracker.history import corrections, journal, pages, past, sessions
from tracker.history.addresses import EntryConverter

register_converter(EntryConverter, "entry")

about_an_entry = [
    path("", journal.entry, name="entry"),
    path("correct/", corrections.amend, name="amend"),
    path("insert/", corrections.insert, name="insert"),
    path("decide-again/", corrections.decide_again, name="decide-again"),
    path("strike-out/", corrections.retract, name="retract"),
    path("restore/", corrections.restore, name="restore-entry"),
    path("undo/<entry:correction>/", corrections.undo, name="undo-correction"),
]

in_a_campaign: list[URLPattern | URLResolver] = [
    path("journal/", journal.journal, name="journal"),
    path("journal/<entry:entry>/", include(about_an_entry)),
    path("pages/", pages.pages, name="pages"),
    path("pages/page/", pages.page, name="page"),
    path("pages/names/", pages.names, name="page-names"),
    path("sessions/", sessions.sessions, name="sessions"),
    path("sessions/print/", sessions.printout, name="print-campaign"),
    path("sessions/<int:number>/", sessions.session, name="session"),
    path("sessions/<int:number>/print/", sessions.printout, name="print-session"),
    path("sessions/<int:number>/catch-up/", sessions.catch_up, name="catch-up"),
    path("sessions/<int:number>/preparation/", sessions.preparation, name="preparation"),
    path("where-were-we/", sessions.resume, name="resume"),
    path("charts/", sessions.charts, name="charts"),
    path("past/", past.choose, name="past"),
    path("past/session/<int:number>/", past.after_session, name="past-session"),
    path("past/entry/<entry:entry>/", past.after_entry, name="past-entry"),
]

urlpatterns = [path("c/<slug:slug>/", include(in_a_campaign))]
