import shutil

import pytest
from nbgrader.api import Gradebook

from residuo.errors import UsageError
from residuo.grading import feedback
from residuo.grading.intake import receive
from residuo.grading.outputs import export
from residuo.grading.overrides import give_score
from residuo.grading.standings import current_standings
from residuo.results import State
from residuo.term.deadlines import grant_extension
from tests.courses import hand_in
from tests.grading.quiz import (
    BY_N,
    DUE,
    MEAN_BLOCK,
    MEAN_GRADER,
    edit,
    grade,
    page,
    quiz_course,
    submit,
)
from tests.term.simulated import rows_of, write

GRADER, CONFIG = "graders/quiz.py", "nbgrader_config.py"


@pytest.fixture
def course(tmp_path, launcher):
    """Ana has 10 of 10; Eva, who is two days late, 6 less a fifth."""
    course = quiz_course(tmp_path / "course", DUE)
    submit(course, "ana")
    submit(course, "eva", BY_N, at="2027-03-17 12:00 -06:00")
    assert grade(course, launcher).graded == 2
    give_score(course, "quiz", "ana", "why", "4", "Well put.")
    give_score(course, "quiz", "eva", "why", "3", None)
    return course


def gradebook(course):
    return Gradebook(course.db_url, course.course_id)


def scores(course):
    """Ours, which must be nbgrader's too."""
    standings = current_standings(course, "quiz")
    with gradebook(course) as book:
        for standing in (standing for standing in standings if standing.score is not None):
            theirs = book.find_submission("quiz", standing.result.student)
            assert theirs.score - theirs.late_submission_penalty == pytest.approx(standing.score)
            assert theirs.max_score == standing.result.max_score
    return [standing.score for standing in standings]


def test_only_changed_work_is_graded_again(course, launcher):
    write(course.root / "graders" / "other.py", "unrelated = 1")
    assert grade(course, launcher).graded == 0
    submit(course, "eva")
    run = grade(course, launcher)
    assert run.graded == 1
    assert run.changes == ["eva: 3 → 6, after a new submission: variance 1/4 → 4/4 (passed)"]
    assert grade(course, launcher, force=True).graded == 2
    assert scores(course) == [10, 7.2]


def test_whatever_a_result_depends_on_grades_everyone_again(course, launcher):
    for file, old, new, graded in [
        (GRADER, "size=4", "size=5", 2),
        ("reference/quiz.py", "v.sum() / len(v)", "v.mean()", 2),
        ("datasets/sample.csv", "2", "3", 2),
        (CONFIG, "seed = 7", "seed = 8", 2),
        (CONFIG, "seed = 8", "seed = 8\nc.Residuo.timeout = 40", 2),
        (CONFIG, '"en"', '"es"', 2),
        (CONFIG, "23:59", "23:00", 0),
    ]:
        course = edit(course, file, old, new)
        run = grade(course, launcher)
        assert (run.graded, run.changes) == (graded, []), new
    assert "Dividiste entre n." in page(course, "eva")
    assert scores(course) == [10, 4.8]


def test_what_a_person_gave_survives_a_fix_and_new_points(course, launcher):
    give_score(course, "quiz", "ana", "mean", "1", "Too slow.")
    with gradebook(course) as book:
        book.find_grade("variance", "quiz", "quiz", "eva").extra_credit = 0.5
        book.db.commit()
    edit(course, GRADER, "credit=0.25", "credit=0.5")
    [change] = grade(course, launcher).changes
    assert change.startswith("eva: 3 → 4, after a change to the grader")
    edit(course, GRADER, "variance, points=4", "variance, points=6")
    assert len(grade(course, launcher).changes) == 2
    assert scores(course) == [6 + 1 + 4, (3.5 + 2 + 3) * 8 / 10]
    assert "Well put." in page(course, "ana") and "Too slow." in page(course, "ana")
    give_score(course, "quiz", "ana", "mean", "auto", "")
    assert scores(course)[0] == 12


def test_an_exercise_can_be_removed_and_added(course, launcher):
    edit(course, GRADER, MEAN_GRADER, "# mean")
    edit(course, "assignments/quiz.md", MEAN_BLOCK, "Gone.")
    assert "mean was removed" in grade(course, launcher).changes[0]
    assert scores(course) == [8, 3.2]
    edit(course, GRADER, "# mean", MEAN_GRADER)
    edit(course, "assignments/quiz.md", "Gone.", MEAN_BLOCK)
    assert "mean is new, 2/2" in grade(course, launcher).changes[0]
    assert scores(course) == [10, 4.8]


def test_an_exercise_that_was_scored_by_hand_is_not_removed(course, launcher):
    give_score(course, "quiz", "eva", "mean", "1", None)
    edit(course, GRADER, MEAN_GRADER, "")
    edit(course, "assignments/quiz.md", MEAN_BLOCK, "")
    with pytest.raises(UsageError, match=r"mean has left quiz.*to eva"):
        grade(course, launcher)
    assert scores(course) == [10, 4]


def test_a_changed_answer_goes_back_for_review_until_a_person_scores_it(course, launcher):
    submit(course, "ana", why="Another reason.")
    for force in False, True:
        ana, _ = grade(course, launcher, force=force).standings
        assert (ana.result.status, ana.waiting) == (State.NEEDS_REVIEW, ("why",))
    assert "go back for review: Why" in page(course, "ana")
    with gradebook(course) as book:
        assert book.find_grade("why", "quiz", "quiz", "ana").manual_score == 4
    assert give_score(course, "quiz", "ana", "why", "2", None).result.status is State.GRADED
    assert scores(course) == [8, 4.8]


def test_a_score_above_the_new_maximum_goes_back_for_review(course, launcher):
    edit(course, GRADER, '"why", points=4', '"why", points=3')
    grade(course, launcher)
    assert scores(course) == [None, 4.8]


def test_unreadable_work_has_no_score_until_a_person_gives_one(course, launcher, tmp_path):
    hand_in(course, "leo", "quiz", b"%PDF", "quiz.pdf")
    assert grade(course, launcher).standings[-1].so_far is None
    assert "leo: left empty" in export(course, "quiz", tmp_path / "scores.csv", None)[0]
    for exercise in "variance", "mean", "why":
        give_score(course, "quiz", "leo", exercise, "1,5", None)
    assert export(course, "quiz", tmp_path / "scores.csv", None) == []
    assert rows_of(tmp_path / "scores.csv")[-1][:3] == ["leo", "leo", "graded"]
    assert scores(course) == [10, 4.8, 4.5]


def test_work_that_was_deleted_is_not_exported_nor_is_work_that_changed(course):
    shutil.rmtree(course.work("submitted", "ana", "quiz"))
    assert scores(course) == [4.8]
    submit(course, "eva")
    with pytest.raises(UsageError, match="eva has not been graded as it stands"):
        scores(course)


def test_extensions_and_due_dates_can_be_taken_back(course):
    grant_extension(course, "quiz", "eva", "2027-03-17")
    assert scores(course) == [10, 6]
    grant_extension(course, "quiz", "eva", "2027-03-15 23:59")
    assert scores(course) == [10, 4.8]
    assert scores(edit(course, CONFIG, "c.Residuo.due", "# c.Residuo.due")) == [10, 6]


def test_a_due_date_and_an_extension_entered_through_nbgrader_count(course):
    course = edit(course, CONFIG, "c.Residuo.due", "# c.Residuo.due")
    scores(course)
    with gradebook(course) as book:
        book.update_or_create_assignment("quiz", duedate="2027-03-14 20:00 UTC")
        book.grant_extension("quiz", "eva", days=2)
    assert scores(course) == [10, 5.4]


def test_a_bad_timestamp_is_listed_and_stops_nobody(course, launcher, tmp_path):
    submit(course, "eva", BY_N, at="yesterday")
    [line] = receive(course, "quiz", None, None)[1]
    assert "eva" in line and "'yesterday' is not a date" in line
    assert [standing.score for standing in grade(course, launcher).standings] == [10, 6]
    assert export(course, "quiz", tmp_path / "scores.csv", None) == [line]


def test_a_page_is_written_again_only_when_it_would_differ(course, monkeypatch):
    monkeypatch.setattr(feedback, "render_feedback", lambda *_: "new design")
    current_standings(course, "quiz")
    assert "Well put." in page(course, "ana")
    monkeypatch.setattr(feedback, "design_digest", lambda: "another")
    current_standings(course, "quiz")
    assert "new design" in page(course, "ana")
