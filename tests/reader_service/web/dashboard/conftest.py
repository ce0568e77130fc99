import pytest

from tests.reader_service.web.dashboard.team import NOTES, Team


@pytest.fixture
def team(serve):
    return Team(serve(NOTES, public={"documents": ["Home.md"]}))


@pytest.fixture
def visit(browser, team):
    """Opens a page as a user. Fails the test on any console error that it does not take from `visit.errors`."""
    contexts = []

    def open_page(user, url, locale="en"):
        context = browser.new_context(base_url=team.service.url, locale=locale, viewport={"width": 1400, "height": 900})
        contexts.append(context)
        context.add_cookies([{"name": n, "value": v, "url": team.service.url} for n, v in user.cookies.items()])
        context.on("console", lambda message: message.type == "error" and open_page.errors.append(message.text))
        context.on("weberror", lambda failure: open_page.errors.append(str(failure.error)))
        page = context.new_page()
        page.goto(url)
        return page

    open_page.errors = []
    yield open_page
    for context in contexts:
        context.close()
    assert open_page.errors == []
