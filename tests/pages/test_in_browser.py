import re

import pytest

from residuo.judge.results import Cell, Example, State, Status
from residuo.pages.feedback import render_feedback
from residuo.pages.report import render_report
from residuo.store.scores import Score

from .simulated import png, student_grade, verdict, words

pytestmark = pytest.mark.slow

SCRIPT = '"></title></pre><script>window.ran=1</script><img src=x onerror="window.ran=1">'
HOSTILE = f"{SCRIPT} `{SCRIPT}` ![x](x.png) [x](javascript:window.ran=1) {'wide' * 60}"


def hostile(**fields):
    example = Example(((HOSTILE, HOSTILE),), HOSTILE, HOSTILE)
    shown = {"title": HOSTILE, "message": HOSTILE, "answer": HOSTILE, "example": example}
    return student_grade(
        verdict(Status.WRONG, "named", mistake=HOSTILE, cell=0, **shown),
        Score(verdict(Status.WRONG, "shared", signature="a", **shown), 1, True, HOSTILE),
        verdict(Status.MANUAL, "essay", written=True, **shown),
        verdict(Status.GRADER_ERROR, "broken", **shown),
        name=HOSTILE,
        title=HOSTILE,
        notes=(HOSTILE,),
        cells=(
            Cell("code", HOSTILE, output=HOSTILE, errors=(words(HOSTILE),), images=(png(), SCRIPT)),
            Cell("markdown", HOSTILE),
        ),
        days_late=1,
        group=HOSTILE + "!",
        **fields,
    )


@pytest.fixture(params=["feedback-es", "feedback-en", "report-es", "report-en"])
def html(request):
    page, language = request.param.split("-")
    if page == "feedback":
        return render_feedback(hostile(), language)
    student_grades = [hostile(state=state) for state in State] * 10
    return render_report(HOSTILE, [*student_grades, student_grade(name=HOSTILE)], language)


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": 375, "height": 700}, offline=True)
    yield page
    page.close()


def show(page, html, folder):
    """Opens the page from a file, unfolds it, and returns what else it asked for."""
    file = folder / "page.html"
    file.write_text(html, encoding="utf-8")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    return [url for url in requests if url != file.as_uri() and not url.startswith("data:")]


def test_a_page_is_styled_and_fits_a_phone_without_any_request(phone, html, tmp_path):
    assert show(phone, html, tmp_path) == []
    assert phone.evaluate("getComputedStyle(document.body).maxWidth") != "none"
    assert phone.evaluate("document.documentElement.scrollWidth") <= 375


def test_what_a_student_wrote_stays_text_even_without_the_policy(phone, html, tmp_path):
    unguarded, removed = re.subn(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", html)
    assert removed == 1
    assert show(phone, unguarded, tmp_path) == []
    assert phone.evaluate("window.ran") is None
    assert phone.locator("script, [onerror], a:not([href^='#'])").count() == 0
    assert SCRIPT in phone.inner_text("main")


def test_the_policy_stops_script_even_without_the_escaping(phone, html, tmp_path):
    show(phone, html.replace("<main>", f"<main>{SCRIPT}"), tmp_path)
    assert phone.locator("script").count() == 1
    assert phone.evaluate("window.ran") is None
