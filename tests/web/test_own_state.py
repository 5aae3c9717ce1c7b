"""Work about which a student should do something never looks like success."""

import pytest

from tests.courses import hand_in
from tests.quiz import work
from tests.web.week import OWN


def state(student):
    """The chip, which is the same on both pages, and whether it is green."""
    home, page = student.get("/"), student.get(OWN)
    assert home(".chip") == page("header .chip")
    return home(".chip"), bool(home(".chip.passed"))


@pytest.mark.slow
def test_only_work_that_needs_nothing_is_green(graded, open_site):
    hand_in(graded.course, "flo", "quiz", b"%PDF-1.4")
    graded("grade", "quiz")
    graded("withdraw", "quiz", "cai")
    graded("accept", "quiz", "bea", "--at", "2026-03-17 10:00")
    site = open_site(graded)
    ana, bea, cai, flo = (site.invite(id, "student") for id in ("ana", "bea", "cai", "flo"))
    assert state(ana) == ("Submitted", True)
    assert state(bea) == ("Submitted late", False)
    assert state(cai) == ("Withdrawn", False)
    assert state(flo) == ("Cannot be read", False) and "is a PDF" in flo.get(OWN)()
    graded("publish", "quiz")
    assert state(flo) == ("Cannot be read", False)
    flo.hand_in(work(graded.course))
    assert state(flo) == ("Not accepted yet", False)
    assert not flo.get(OWN).follow("Attempt 1")("#receipt .passed")
