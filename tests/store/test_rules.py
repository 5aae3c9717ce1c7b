"""Which answers a rule reaches, and what it gives them."""

from dataclasses import replace

import pytest

from residuo.judge.results import Cell, Guide, Public, Result, State, Status, Verdict
from residuo.marking.answers import Answer
from residuo.marking.rules import listed_rules, make_rule
from residuo.messages.phrases import say
from residuo.store.database import open_store
from residuo.store.facts import Attempt, Grader, Snapshot
from residuo.store.records import AssignmentRecords
from residuo.store.scores import ruled_score
from residuo.store.student_grades import StudentGrade

WRONG = Verdict(
    "q", "Q", Status.WRONG, 0, 4, say("values"), answer="x = df.a.sum()", public=Public()
)
VALUE = replace(WRONG, signature="41")
MISTAKE = replace(VALUE, mistake="sum")
ERROR = replace(WRONG, status=Status.ERROR, message=say("raised"))
HELD = replace(VALUE, status=Status.MANUAL, score=None, message=say("saved-right"))
RULED_OUT = replace(WRONG, mistake="sum", message=say("ruled-out", names="sum"))
PARTS = replace(WRONG, mistake="sum", message=say("part.result") + say("values"))
OTHER_CODE = "x = sum(df.a)"


def result_of(verdict, doubtful=False):
    return Result("quiz", "Quiz", State.GRADED, (verdict,), doubtful=doubtful)


def attempt_of(content, name="quiz.ipynb"):
    return Attempt(owner="s", signed="s", files={name: content})


def release(records, seed=1, data="1", solution="x = df.a.mean()", question="The mean?"):
    cell = {"cell_type": "code", "source": "import pandas as pd\ndf = pd.read_csv('d.csv')"}
    grader = Grader(
        digest="",
        inputs=["datasets/d.csv"],
        blank=result_of(WRONG),
        notebooks={"quiz": {"cells": [cell]}},
        guides={"q": Guide(question, solution)},
        snapshot=Snapshot({"Residuo": {"seed": seed}}, {"datasets/d.csv": data}),
    )
    records.add(grader)


def credit(records, verdict, points=3):
    attempt = records.add(attempt_of("seen"))
    cells = (Cell("code", "import pingouin as pg\ndef my_helper(df): ..."),)
    records.finish(records.enqueue(attempt, 1), replace(result_of(verdict), cells=cells), "")
    score = ruled_score(records, attempt, result_of(verdict), verdict)
    answer = Answer("", StudentGrade.unrecorded("s", result_of(verdict)), attempt, score, False)
    make_rule(records, [answer], points, "A hint.", "teacher")


def points(records, verdict, content="later", doubtful=False):
    attempt = attempt_of(content, "renamed.ipynb")
    return ruled_score(records, attempt, result_of(verdict, doubtful), verdict).points


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("rules") / "term.db") as opened:
        yield opened


@pytest.fixture
def records(store, request):
    made = AssignmentRecords(store, request.node.name)
    release(made)
    return made


@pytest.mark.parametrize(
    ("credited", "changes", "is_reached"),
    [
        (MISTAKE, {"answer": OTHER_CODE, "signature": "7"}, True),
        (VALUE, {"answer": OTHER_CODE}, True),
        (VALUE, {"signature": "7"}, False),
        (VALUE, {"message": RULED_OUT.message}, False),
        (ERROR, {"answer": "# Mine\nx = df.a.sum( )"}, True),
        (ERROR, {"answer": OTHER_CODE}, False),
        (replace(ERROR, answer="x = my_helper(df)"), {}, False),
        (replace(ERROR, answer="import lib\nx = lib.mean(pg.clean(df))"), {}, True),
        (replace(ERROR, answer=""), {}, False),
        (replace(WRONG, status=Status.NOT_ATTEMPTED), {}, False),
        (HELD, {"answer": OTHER_CODE}, True),
        (HELD, {"status": Status.WRONG, "score": 0, "message": WRONG.message}, False),
        (replace(HELD, signature=None), {"answer": OTHER_CODE}, False),
        (RULED_OUT, {"answer": OTHER_CODE}, False),
        (PARTS, {"answer": OTHER_CODE}, False),
    ],
)
def test_a_rule_reaches_the_same_result_and_the_same_file(records, credited, changes, is_reached):
    credit(records, credited)
    later = replace(credited, **changes)
    assert (points(records, later) == 3) == is_reached
    assert points(records, later, "seen") == 3


def test_it_is_a_share_that_lowers_nothing(records):
    credit(records, MISTAKE)
    assert points(records, replace(MISTAKE, max_score=8)) == 6
    assert points(records, replace(MISTAKE, score=3.5)) == 3.5
    assert points(records, replace(MISTAKE, status=Status.PASSED, score=4), "seen") == 4


def test_points_lost_in_a_doubtful_notebook_still_need_review(records):
    credit(records, VALUE)
    assert points(records, VALUE, doubtful=True) is None
    assert points(records, VALUE, "seen", doubtful=True) == 3
    credit(records, VALUE, 4)
    assert points(records, VALUE, doubtful=True) == 4 and len(records.rules) == 1


def test_under_other_data_code_matches_and_a_typed_value_does_not(records):
    typed = replace(VALUE, answer="x = round(17.2, 1)", signature="17.2")
    credit(records, VALUE)
    credit(records, typed)
    release(records, seed=2, question="Reworded.")
    assert points(records, replace(VALUE, answer=OTHER_CODE)) == points(records, typed) == 3
    release(records, data="2")
    assert points(records, replace(VALUE, signature="7")) == 3
    assert points(records, replace(VALUE, answer=OTHER_CODE)) == points(records, typed) == 0
    release(records, solution="x = df.a.median()")
    assert (points(records, VALUE), points(records, VALUE, "seen")) == (0, 3)
    assert all("has changed" in each.reach for each in listed_rules(records, ()))


def test_a_choices_rule_ends_when_its_options_change(records):
    choice = replace(VALUE, answer="x = 'b'")
    release(records, solution="x = 'a'")
    credit(records, choice)
    release(records, solution="x = 'a'", question="Other options.")
    assert points(records, choice) == 0


def test_before_publication_it_shows_only_where_the_verdict_does(records):
    def early(public):
        result = result_of(replace(VALUE, public=public))
        [score] = StudentGrade.of_attempt("s", records, attempt_of("a"), result, early=True).scores
        return score.points, score.comment, score.verdict.signature

    credit(records, VALUE)
    assert early(Public()) == (3, "A hint.", None)
    assert early(Public(withheld=True)) == early(None) == (None, "", None)
    assert early(Public(status=Status.WRONG, score=0)) == (0, "", None)
