import shutil

import grimp
import pytest

from residuo.judge import fingerprint
from residuo.pages.feedback import render_feedback
from residuo.sandbox import work_folders
from residuo.sync import feedback
from tests.courses import grade, hand_in
from tests.quiz import BLANK, BY_N, MEAN_BLOCK, MEAN_GRADER, ON_TIME, edit, submit
from tests.simulated import write

pytestmark = pytest.mark.slow

GRADER, CONFIG = "graders/quiz.py", "nbgrader_config.py"


@pytest.fixture
def course(teacher):
    """Ana has 10 of 10; Eva, who is two days late, 6 less a fifth."""
    submit(teacher.course, "ana", at=ON_TIME)
    submit(teacher.course, "eva", BY_N, at="2026-03-17 12:00 -06:00")
    teacher("grade", "quiz", status=0)
    teacher("score", "quiz", "ana", "why", "4", "--comment", "Well put.")
    teacher("score", "quiz", "eva", "why", "3")
    return teacher.course


def grades(teacher):
    """Ours, which must be nbgrader's too."""
    ours, theirs = teacher.grades(), teacher.in_nbgrader()
    assert all(theirs[student] == own for student, own in ours.items() if isinstance(own, float))
    return list(ours.values())


def refused(teacher):
    calls = ["export", "quiz", "-o", "../a.csv"], ["export", "-o", "../a.csv"], ["report", "quiz"]
    return all("Run `residuo grade quiz` first" in teacher.refused(*call) for call in calls)


def test_only_changed_work_is_graded_again(teacher, course, launcher):
    write(course.root / "graders" / "other.py", "unrelated = 1")
    write(course.root / "datasets" / "other.csv", "a\n1\n")
    assert grades(teacher) == [10, 4.8]
    assert grade(course, launcher).graded == 0
    submit(course, "eva")
    assert refused(teacher)
    run = grade(course, launcher)
    assert run.graded == 1
    assert run.changes == ["eva: 3 → 6, after a new submission: variance 1/4 → 4/4 (passed)"]
    assert grade(course, launcher, force=True).graded == 2
    assert grades(teacher) == [10, 7.2]


def test_whatever_a_result_depends_on_stops_the_export_and_grades_everyone(
    teacher, course, launcher
):
    for file, old, new in [
        (GRADER, "size=4", "size=5"),
        ("reference/quiz.py", "v.sum() / len(v)", "v.mean()"),
        ("assignments/quiz.md", "## Mean", "## The mean"),
        ("datasets/sample.csv", "2", "3"),
        (CONFIG, "seed = 7", "seed = 8"),
        (CONFIG, "seed = 8", "seed = 8\nc.Residuo.timeout = 40"),
        (CONFIG, '"en"', '"es"'),
    ]:
        course = edit(course, file, old, new)
        assert refused(teacher), new
        run = grade(course, launcher)
        assert (run.graded, run.changes) == (2, []), new
    assert grade(edit(course, CONFIG, "23:59", "23:00"), launcher).graded == 0
    assert "Dividiste entre n." in teacher.page("eva")
    assert grades(teacher) == [10, 4.8]


def test_a_timeout_for_one_run_leaves_its_results_current(teacher, course):
    assert "Graded 2" in teacher("grade", "quiz", "--timeout", 50).err
    assert grades(teacher) == [10, 4.8]


@pytest.mark.parametrize("change", ["points", "nothing"])
def test_a_regrade_that_is_cut_short_stops_the_export(teacher, course, launcher, change):
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    if change == "points":
        edit(course, GRADER, "mean, points=2", "mean, points=6")
    with pytest.raises(KeyboardInterrupt):
        grade(course, launcher, force=True, progress=stop)
    assert refused(teacher)
    assert grade(course, launcher).graded == 1
    assert grades(teacher) == ([14, 8] if change == "points" else [10, 4.8])


def test_an_upgrade_regrades_what_it_affects(teacher, course, launcher, monkeypatch):
    submit(course, "eva", BY_N, mean="import not_yet_installed\nmean = lambda v: v.mean()")
    grade(course, launcher)
    installed = {"unrelated": "1.0"}
    really = fingerprint._installed
    monkeypatch.setattr(fingerprint, "_installed", lambda e, m: installed.get(m) or really(e, m))
    assert grade(course, launcher).graded == 0
    installed["not_yet_installed"] = "1.0"
    assert grade(course, launcher).graded == 1
    monkeypatch.setattr(fingerprint, "judging_digest", lambda: "a later engine")
    assert "was upgraded" in teacher("export", "quiz", "-o", "../a.csv").err
    assert grade(course, launcher).graded == 2


def test_the_engines_digest_covers_all_code_that_judging_imports():
    used = grimp.build_graph("residuo", cache_dir=None).find_upstream_modules(
        "residuo.judge.autograder"
    )
    harmless = {"atomic", "contents", "errors", "messages"}  # they change no verdict
    assert {module.split(".")[1] for module in used} - harmless <= set(fingerprint.JUDGING)


def test_a_full_scratch_disk_is_held_and_tried_again(teacher, course, launcher, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(work_folders.tempfile, "mkdtemp", full)
        teacher("grade", "quiz", "--force", status=1)
    assert grades(teacher) == ["variance mean", "variance mean"]
    assert grade(course, launcher).graded == 2
    assert grades(teacher) == [10, 4.8]


def test_a_disk_that_fills_under_a_notebook_costs_it_nothing(teacher, course):
    submit(course, "ana", mean="def mean(v):\n    raise OSError(28, 'No space left on device')")
    teacher("grade", "quiz", status=1)
    assert grades(teacher)[0] == "mean"


def test_what_a_person_gave_survives_a_fix_and_new_points(teacher, course, launcher):
    teacher("score", "quiz", "ana", "mean", "1", "--comment", "Too slow.")
    teacher.type_in_formgrader("eva", "variance", None, extra=0.5)
    edit(course, GRADER, "credit=0.25", "credit=0.5")
    [change] = grade(course, launcher).changes
    assert change.startswith("eva: 3 → 4, after a change to the grader")
    edit(course, GRADER, "variance, points=4", "variance, points=6")
    assert len(grade(course, launcher).changes) == 2
    assert grades(teacher) == [6 + 1 + 4, (3.5 + 2 + 3) * 8 / 10]
    assert "Well put." in teacher.page("ana") and "Too slow." in teacher.page("ana")
    teacher("score", "quiz", "ana", "mean", "auto", "--comment", "")
    assert grades(teacher)[0] == 12 and "Too slow." not in teacher.page("ana")


def test_an_exercise_can_be_removed_and_added(teacher, course, launcher):
    edit(course, GRADER, MEAN_GRADER, "# mean")
    edit(course, "assignments/quiz.md", MEAN_BLOCK, "Gone.")
    assert "mean was removed" in grade(course, launcher).changes[0]
    assert grades(teacher) == [8, 3.2]
    edit(course, GRADER, "# mean", MEAN_GRADER)
    edit(course, "assignments/quiz.md", "Gone.", MEAN_BLOCK)
    assert "mean is new, 2/2" in grade(course, launcher).changes[0]
    assert grades(teacher) == [10, 4.8]


def test_an_exercise_that_was_scored_by_hand_is_not_removed_until_cleared(teacher, course):
    teacher("score", "quiz", "eva", "mean", "1")
    edit(course, GRADER, MEAN_GRADER, "")
    edit(course, "assignments/quiz.md", MEAN_BLOCK, "")
    assert "mean has left quiz" in teacher.refused("grade", "quiz")
    teacher("score", "quiz", "eva", "mean", "auto")
    teacher("grade", "quiz", status=0)
    assert grades(teacher) == [8, 3.2]


@pytest.mark.parametrize("lost", [None, "results", "autograded", "gradebook.db"])
def test_a_changed_answer_goes_back_for_review_whatever_was_deleted(teacher, course, lost):
    if lost:
        path = course.root / lost
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    submit(course, "ana", why="Another reason.")
    for force in [], ["--force"]:
        assert teacher("grade", "quiz", "--json", *force).items["ana"]["status"] == "needs_review"
    assert grades(teacher) == ["why", 4.8]
    assert "go back for review: Why" in teacher.page("ana")
    teacher("score", "quiz", "ana", "why", "2")
    assert grades(teacher) == [8, 4.8]


def test_an_unchanged_answer_keeps_its_score_through_a_resubmission_and_a_new_seed(teacher, course):
    teacher("score", "quiz", "eva", "variance", "2")
    submit(course, "eva", BY_N, mean="def mean(v):\n    return 0")
    teacher("grade", "quiz")
    edit(course, CONFIG, "seed = 7", "seed = 8")
    teacher("grade", "quiz")
    assert grades(teacher) == [10, 4]


@pytest.mark.parametrize("points", [3, 8])
def test_a_score_out_of_another_maximum_goes_back_for_review(teacher, course, points):
    teacher("score", "quiz", "ana", "why", "0")
    edit(course, GRADER, '"why", points=4', f'"why", points={points}')
    teacher("grade", "quiz", status=1)
    assert grades(teacher) == [6, "why"]


def test_a_change_of_language_sends_no_essay_to_review(teacher, course):
    submit(course, "leo", at=ON_TIME, why=BLANK)
    teacher("grade", "quiz")
    before = grades(teacher)
    edit(course, CONFIG, '"en"', '"es"')
    teacher("grade", "quiz", status=0)
    assert grades(teacher) == before == [10, 4.8, 6]


def test_unreadable_work_has_no_score_until_a_person_gives_one_for_that_file(teacher, course):
    hand_in(course, "leo", "quiz", b"%PDF", "quiz.pdf")
    hand_in(course, "leo", "quiz", ON_TIME.encode(), "timestamp.txt")
    assert teacher("grade", "quiz", "--json", status=1).items["leo"]["score"] is None
    for exercise in "variance", "mean", "why":
        teacher("score", "quiz", "leo", exercise, "1,5")
    assert teacher.table("quiz", status=0)["leo"]["status"] == "graded"
    assert grades(teacher) == [10, 4.8, 4.5]
    hand_in(course, "leo", "quiz", b"%PDF, another", "quiz.pdf")
    teacher("grade", "quiz")
    assert grades(teacher)[2] == "variance mean why"


def test_the_mirror_and_the_pages_can_be_deleted_with_nothing_lost(teacher, course):
    page, shown = teacher.page("ana"), course.work("autograded", "ana", "quiz") / "quiz.ipynb"
    (course.root / "gradebook.db").unlink()
    for stage in "autograded", "feedback":
        shutil.rmtree(course.stage(stage))
    assert grades(teacher) == [10, 4.8] and teacher.page("ana") == page
    assert "Because of the mean." in shown.read_text()


def test_a_stored_verdict_is_worded_when_it_is_shown(course, launcher):
    [_, eva] = grade(course, launcher).student_grades
    assert "Dividiste entre n." in render_feedback(eva, "es")


def test_a_page_is_written_again_only_when_it_would_differ(teacher, course, monkeypatch):
    monkeypatch.setattr("residuo.pages.feedback.render_feedback", lambda *_: "new design")
    teacher.grades()
    assert "Well put." in teacher.page("ana")
    monkeypatch.setattr(feedback, "design_digest", lambda: "another")
    teacher.grades()
    assert "new design" in teacher.page("ana")
