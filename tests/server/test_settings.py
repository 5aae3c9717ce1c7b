import pytest

from residuo.course.folder import Course
from residuo.errors import UsageError
from residuo.server.settings import change_settings
from tests.quiz import quiz_course

DATE = "2027-03-01 10:00"


def changed(tmp_path, written, changes):
    """What follows the settings that every quiz has."""
    root = quiz_course(tmp_path, f"# ours\n{written}").root
    (root / "assignments" / "año.md").touch()
    change_settings(root, changes)
    assert not list(root.glob(".*.py"))
    return (root / "nbgrader_config.py").read_text().partition("# ours\n")[2]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", 'c.Residuo.due = {"quiz": "NEW"}\n'),
        ("c.Residuo.due = {}", 'c.Residuo.due = {"quiz": "NEW"}'),
        (
            "c.Residuo.due = {'año': '2027-01-01', 'quiz': '2027-02-02'}  # mine",
            "c.Residuo.due = {'año': '2027-01-01', 'quiz': \"NEW\"}  # mine",
        ),
        (
            'c.Residuo.due = {\n    "año": "2027-01-01",  # why\n}',
            'c.Residuo.due = {\n    "quiz": "NEW",\n    "año": "2027-01-01",  # why\n}',
        ),
        (
            'c.Residuo.due = {}\nc.Residuo.due["quiz"] = "2027-02-02"',
            'c.Residuo.due = {}\nc.Residuo.due["quiz"] = "NEW"',
        ),
    ],
)
def test_only_the_setting_changes(tmp_path, before, after):
    assert changed(tmp_path, before, {("due", "quiz"): DATE}) == after.replace("NEW", DATE)


def test_an_entry_is_removed_and_another_nested(tmp_path):
    before = """c.Residuo.due = {"quiz": "2027-01-01", "año": "2027-01-02"}
c.Residuo.assignments = {"quiz": {"weight": 2}}"""
    changed(tmp_path, before, {("due", "quiz"): None, ("assignments", "quiz", "groups"): False})
    settings = Course.open(tmp_path).settings
    assert settings.due == {"año": "2027-01-02"}
    assert (settings.of("quiz").weight, settings.of("quiz").groups) == (2, False)


@pytest.mark.parametrize(
    "written",
    [
        'c.Residuo.due = dict(quiz="2027-01-01")',
        'when = "2027-01-01"\nc.Residuo.due = {"quiz": when}',
        'if True:\n    c.Residuo.due = {"quiz": "2027-01-01"}',
        'c.Residuo.due = {"quiz": "2027-01-01"}\nc.Residuo.due.update(quiz="2027-01-02")',
    ],
)
def test_a_setting_that_code_computes_is_left_alone(tmp_path, written):
    with pytest.raises(UsageError, match="Edit it in that file"):
        changed(tmp_path, written, {("due", "quiz"): DATE})
    assert (tmp_path / "nbgrader_config.py").read_text().endswith(written)


def test_text_stays_text(tmp_path):
    with pytest.raises(UsageError, match="not a time zone"):
        changed(tmp_path, "", {("timezone",): '"; open("made", "w"); "\\'})
    assert not (tmp_path / "made").exists()
