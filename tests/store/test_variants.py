"""Whose data a submission was done on, and what is the same mistake on different data."""

from dataclasses import replace

import pytest

from residuo.course.cells import cell, wrapped
from residuo.course.variant_numbers import Variant, number_for
from residuo.grading.earlier_handouts import review_changed_exercises
from residuo.judge.results import Cell, Result, State, Status, Verdict
from residuo.marking.answers import Answer
from residuo.messages.phrases import say
from residuo.messages.staff import worded
from residuo.reports.similar.exercise import ExerciseAnswers
from residuo.reports.similar.pairs import matches
from residuo.reports.similar.pasted import pasted_figures
from residuo.store.database import open_store
from residuo.store.facts import Attempt, Choice, Grader, VariantDecision
from residuo.store.groups import Work
from residuo.store.number_owners import NumberOwners
from residuo.store.people import Identity, Person
from residuo.store.policy import Policy
from residuo.store.records import AssignmentRecords
from residuo.store.roster import Roster
from residuo.store.scores import Score
from residuo.store.student_grades import student_grade
from tests.store import test_rules
from tests.store.test_rules import VALUE, credit, points

EMAIL = Identity("email", "", "a.ruiz@example.edu")
ANA = Person("Ana Ruiz", (EMAIL,), ids=("00417", "ana-old"), listed=True, group="Blue")
BEA = Person("Bea Sol", ids=("bea",), listed=True, group="Red")
TWIN = Person("Another With Her Number", ids=("417",), listed=True)
POLICY = Policy(number_owners=NumberOwners(Roster((ANA, BEA, TWIN))))
RIGHT = Verdict("q", "Q", Status.PASSED, 4, 4)


def typed(id, salt="new"):
    return Variant("new", number_for(salt, id), typed_id=id)


def result_of(variant, verdict=RIGHT):
    return Result("quiz", "Quiz", State.GRADED, (verdict,), variant=variant)


def release(records, salt):
    blank = result_of(salt and Variant(salt, teachers_number=42))
    records.add(Grader(digest="", inputs=[], blank=blank, notebooks={}))


def submit(records, result, person=ANA):
    attempt = records.add(Attempt(owner=person.id, signed="", files={"n": str(result)}))
    records.add(Choice(owner=person.id, attempt=attempt.id))
    records.finish(records.enqueue(attempt, 1), result, "")
    return Work(person.id, person, (person,), (attempt,))


def decide(records, work, accepted):
    records.add(VariantDecision(attempt=work.attempt.id, author="teacher", accepted=accepted))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("variants") / "term.db") as opened:
        yield opened


@pytest.fixture
def records(store, request):
    made = AssignmentRecords(store, request.node.name)
    release(made, "old")
    release(made, "new")
    return made


def test_any_id_that_she_has_or_had_gives_her_own_data(records):
    own = [typed(id) for id in ("417", "ANA-OLD", "a.ruiz", "A.Ruiz@example.edu")]
    for variant in *own, typed("00417", salt="old"), Variant("new", 417):
        assert student_grade(records, POLICY, submit(records, result_of(variant))).grade == 4

    for id in "Blue", "bea":
        work = submit(records, result_of(typed(id)))
        assert student_grade(records, POLICY, work).grade is None
        in_group = replace(work, group="Blue", members=(ANA, BEA))
        assert student_grade(records, POLICY, in_group).grade == 4


def test_other_data_need_review_and_only_staff_are_told_whose_they_are(records):
    for variant, told in [
        (Variant("new", number_for("old", "bea")), "the data of `Bea Sol`"),
        (typed("red"), "the data of `Red`"),
        (typed(""), "No id was typed"),
        (typed("4117"), "the id `4117`"),
        (Variant("new", 42), "the teacher's own"),
        (Variant("new", 5), "the number 5"),
        (Variant("new"), "does not show"),
    ]:
        grade = student_grade(records, POLICY, submit(records, result_of(variant)))
        assert (grade.state, grade.so_far, grade.waiting) == ("needs_review", None, ("other_data",))
        assert told in worded(grade.staff_notes[0])
        assert grade.notes == (say("hold.other_data"),)

    unread = records.grader.blank.held(State.UNREADABLE, Status.MANUAL, say("grader-error"))
    assert student_grade(records, POLICY, submit(records, unread)).state == "unreadable"


def test_work_from_before_each_student_had_her_own_data_needs_no_review(records):
    release(records, None)
    early = submit(records, result_of(Variant("new", 42)))
    release(records, "new")
    assert student_grade(records, POLICY, early).grade == 4


def test_accepting_reaches_her_attempts_on_the_same_number_and_can_be_undone(records):
    first = submit(records, result_of(typed("4117")))
    decide(records, first, True)
    again, other = (submit(records, result_of(typed(id))) for id in ("4117", "bea"))
    assert [student_grade(records, POLICY, w).grade for w in (first, again, other)] == [4, 4, None]
    decide(records, again, False)
    assert student_grade(records, POLICY, first).grade is None


def test_a_better_attempt_on_other_data_needs_review_until_it_is_declined(records):
    best = replace(POLICY, best=True)
    submit(records, result_of(typed("417"), replace(RIGHT, status=Status.PARTIAL, score=3)))
    copied = submit(records, result_of(typed("bea")))
    assert student_grade(records, best, copied).waiting == ("other_data",)
    decide(records, copied, False)
    assert student_grade(records, best, copied).grade == 3
    submit(records, result_of(typed("417")))
    assert student_grade(records, best, submit(records, result_of(typed("")))).grade == 4


MINE = replace(VALUE, variant=1)
HALVED = replace(MINE, message=say("values") + say("relation-half"))
BY_N = say("calls.divides-by-n", name="std")
EDITED = replace(MINE, message=say("slip.line", line="x = np.std(df.a)") + BY_N)
TYPED, HELPED = replace(MINE, answer="x = 41"), replace(MINE, answer="x = my_helper(df)")


@pytest.mark.parametrize(
    ("credited", "changes", "is_the_same"),
    [
        (MINE, {"signature": "7"}, True),
        (MINE, {"answer": "x = df.b.max()"}, False),  # the same value, on other data
        (HALVED, {"signature": "7", "answer": "x = df.a.mean() / 2"}, True),
        (HALVED, {"answer": "x = 2 * df.a.mean()", "message": say("relation-double")}, False),
        (replace(MINE, mistake="sum"), {"signature": "7", "answer": "x = sum(df.a)"}, True),
        (EDITED, {"answer": "x = std(df.a)", "message": say("slip.line", line="") + BY_N}, True),
        (EDITED, {"answer": "x = np.std(df.b)", "message": BY_N}, False),  # it has more faults
        (TYPED, {}, False),
        (HELPED, {}, False),
    ],
)
def test_one_group_and_one_rule_hold_the_same_mistake_on_other_data(
    records, credited, changes, is_the_same
):
    test_rules.release(records)
    credit(records, credited)
    other = replace(credited, variant=2, **changes)
    assert points(records, other) == (3 if is_the_same else 0)
    attempt = test_rules.attempt_of("")
    one, two = (
        Answer("", None, attempt, Score(v, 0), False, records.grader) for v in (credited, other)
    )
    assert (one.fault == two.fault) == is_the_same
    assert one.content != two.content


def test_a_result_that_is_pasted_from_a_classmate_is_similar_work(records):
    def grade(person, answer, output=""):
        verdict = replace(VALUE, answer=answer, variant=1)
        result = replace(
            result_of(typed(person.id), verdict), cells=(Cell("code", answer, output=output),)
        )
        return student_grade(records, POLICY, submit(records, result, person))

    grades = {"ana": grade(ANA, "x = df.a.sum()", "np.float64(52.31874096)")}
    for figure, pairs in ("52.31874", [("ana", "bea")]), ("52.32", []), ("52.31875", []):
        pasted = pasted_figures(records, grades | {"bea": grade(BEA, f"x = {figure}")})
        found = matches([ExerciseAnswers("q", {}, set(), written=False)], pasted)
        assert [match.owners for match in found] == pairs


def test_another_number_in_the_tagged_cell_is_no_changed_handout(records):
    wrong = result_of(typed("417"), replace(RIGHT, status=Status.WRONG, score=0))
    attempt = submit(records, wrong).attempt
    fresh = AssignmentRecords(records.store, "renumbered")
    for number in 1, 2:
        cells = [
            cell("code", f"# per-student: seed\nseed = {number}", "per-student"),
            cell("code", "", "q", points=4, solution=True),
        ]
        fresh.add(Grader(digest="", inputs=[], blank=wrong, notebooks={"quiz": wrapped(cells)}))
    assert review_changed_exercises(fresh, attempt, wrong) == wrong
