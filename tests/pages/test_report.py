import pytest

from residuo.judge.results import Example, State, Status
from residuo.pages.report import render_report
from residuo.store.scores import Score

from .reading import text
from .simulated import student_grade, verdict


def read(*student_grades, missing=(), language="en"):
    absent = [student_grade(name=name) for name in missing]
    return text(render_report("Gradient descent", [*student_grades, *absent], language))


def simulated_class(*answers):
    return [student_grade(answer, name=f"Simulated {i}") for i, answer in enumerate(answers)]


@pytest.mark.parametrize(("language", "words"), [("en", "Nobody has"), ("es", "no hay entregas")])
def test_a_class_without_submissions_lists_who_is_missing(language, words):
    page = read(missing=["Simulated Zoe", "Simulated Ángel"], language=language)
    assert words in page
    assert "Simulated ÁngelSimulated Zoe" in page


def test_unreadable_work_is_not_counted_as_zero():
    unreadable = student_grade(
        verdict(), name="Simulated 2", state=State.UNREADABLE, notes=("A PDF.",)
    )
    page = read(student_grade(verdict()), unreadable)
    assert "Mean4 / 4" in page
    assert "Simulated 2A PDF." in page
    assert "no scores yet" in read(unreadable)


def test_work_that_all_waits_for_review_is_not_counted_as_zero():
    waits = Score(verdict(Status.NOT_ATTEMPTED), None)
    page = read(
        student_grade(verdict()), student_grade(waits, name="Simulated 2", state=State.NEEDS_REVIEW)
    )
    assert "Mean4 / 4" in page
    assert "One notebook has no score yet" in page


def test_mistakes_come_most_common_first_with_hint_and_names():
    rare = verdict(Status.WRONG, mistake="root-taken", message="No root.")
    common = verdict(Status.PARTIAL, mistake="sum-not-mean", message="Divide.")
    page = read(*simulated_class(rare, common, common, Score(common, 4, by_hand=True)))
    assert "sum-not-mean 2 students · 50% Divide. Simulated 1Simulated 2" in page
    assert page.index("sum-not-mean") < page.index("root-taken")


def test_only_shared_and_unexplained_wrong_answers_are_identical():
    shared = verdict(Status.WRONG, signature="a", answer="shared", example=Example((), "7", "8"))
    alone = verdict(Status.WRONG, signature="b", answer="alone")
    elsewhere = verdict(Status.WRONG, "other", signature="b", answer="elsewhere")
    named = verdict(Status.WRONG, signature="c", answer="named", mistake="root-taken")
    page = read(*simulated_class(shared, shared, alone, elsewhere, named, named))
    assert "The code of Simulated 0 shared Their result7" in page
    assert page.count("The code of") == 1


def test_everything_that_needs_attention_is_listed():
    page = read(
        student_grade(
            verdict(),
            Score(verdict(id="lost"), None),
            name="Simulated A",
            state=State.NEEDS_REVIEW,
            notes=("Not ours.",),
        ),
        student_grade(verdict(Status.GRADER_ERROR), name="Simulated B"),
        student_grade(verdict(Status.MANUAL), name="Simulated C"),
        student_grade(verdict(), name="Simulated D", days_late=2, late_share=0.2),
    )
    assert "One score is provisional. 2 notebooks have no score yet" in " ".join(page.split())
    assert "Notebooks to review1 Simulated ANot ours." in page
    assert "grader failed1 Title of mse · 1 student Simulated B" in page
    assert "Title of mse · 1 student Simulated C" in page.partition("waiting for you to grade2")[2]
    assert "Simulated D · 2 days, −20%" in page


def test_namesakes_are_told_apart():
    page = read(*(student_grade(verdict(Status.MANUAL), student=id) for id in ("s1", "s2")))
    assert "Simulated 1 (s1)Simulated 1 (s2)" in page


def test_a_large_class_folds_its_names_and_loses_none():
    page = read(*simulated_class(*[verdict(Status.WRONG, mistake="root-taken")] * 1000))
    assert "992 more" in page
    assert page.count("Simulated") == 1000
