import pytest

from tests.quiz import ON_TIME, submit
from tests.reports.test_similar import DISGUISED, ESSAY, LOOP


@pytest.mark.slow
def test_the_page_says_why_a_pair_is_listed(graded, open_site):
    for student, code in ("eva", LOOP), ("flo", DISGUISED):
        wrong = code.replace("- 1, 1)", "- 1, 1) + 7")
        submit(graded.course, student, variance=wrong, why=ESSAY, at=ON_TIME)
    graded("grade", "quiz")
    site = open_site(graded)
    site.teacher.get("/assignments/quiz/similar")
    site.wait()
    page = site.teacher.get("/assignments/quiz/similar")
    assert page("#pairs li") == (
        "Simulated Eva · Simulated Flo Variance: The code is the same or nearly so, apart from "
        "names, strings and layout. Both give the same wrong result. Nobody else has all that they "
        "share. Why: The text is the same or nearly so. Nobody else has all that they share."
    )
    assert "while len(sq) < n:" in page.follow("Simulated Eva")("mark")
