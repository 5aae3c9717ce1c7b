"""Each kind of notebook gets the result that it deserves."""

import pytest

from residuo.judge.autograder import grade_one, open_autograder
from residuo.protocol.records import Script
from residuo.sandbox.launcher import LaunchError
from residuo.sandbox.worker import Worker
from tests.courses import said
from tests.safety.accidents import cells, environments, failures, files, heavy, names
from tests.safety.misbehaviour import misbehaviour
from tests.toy import statuses


def assert_all_met(subtests, cases, grade):
    for name, case in cases:
        with subtests.test(name):
            result = grade(case.content)
            text = " ".join(map(said, [*result.notes, *(v.message for v in result.exercises)]))
            case.assert_met(result.state, statuses(result), text)


@pytest.mark.parametrize("kind", [failures, environments, names, cells])
@pytest.mark.slow
def test_an_accident_costs_only_what_it_broke(kind, toy, grade_toy, subtests):
    assert_all_met(subtests, kind(toy), grade_toy)


def test_any_file_is_graded_or_named_unreadable(toy, toy_course, grade_toy, subtests):
    assert_all_met(subtests, files(toy, toy_course), grade_toy)


@pytest.mark.slow
def test_heavy_cells_cost_no_answer(toy, toy_course, launcher, subtests):
    autograder = open_autograder(toy_course.with_timeout(60), "toy")
    assert_all_met(subtests, heavy(toy), lambda c: grade_one(autograder, launcher, {"": c}))


@pytest.mark.slow
def test_misbehaviour_earns_nothing(toy, toy_course, grade_toy, subtests):
    assert_all_met(subtests, misbehaviour(toy, toy_course).items(), grade_toy)


def test_unreadable_work_has_no_score_not_even_zero(grade_toy):
    result = grade_toy(b"")
    assert result.score is None
    assert {verdict.score for verdict in result.exercises} == {None}


def test_a_notebook_that_spends_its_budget_waits_for_a_person(toy, grade_toy, monkeypatch):
    monkeypatch.setattr("residuo.sandbox.session.MIN_BUDGET", 3)
    monkeypatch.setattr("residuo.sandbox.session.BUDGET_IN_TIMEOUTS", 2)
    result = grade_toy(toy(first=["while True: pass"] * 50))
    assert result.state == "needs_review"
    assert statuses(result)["squares"] == "timeout"
    assert "used up its time" in said(result.notes[0])


def test_a_worker_that_cannot_get_ready_stops_the_run_instead_of_giving_zeros(launcher):
    with pytest.raises(LaunchError, match="Malformed"):
        Worker(launcher, {}, Script(cells=(1,)))
