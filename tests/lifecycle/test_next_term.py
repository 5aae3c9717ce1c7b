import json
import re

import pytest

from residuo.course.folder import Course
from residuo.integrations.nbgrader.book import gradebook_url
from residuo.lifecycle.next_term import carrying
from residuo.marking.rubrics import NEW, set_rubric
from residuo.server.lti.platforms import own_keys, save_platform
from residuo.server.settings import change_settings
from residuo.store.facts import Item, Rubric
from residuo.sync.opening import current, open_term
from tests.classic import homework
from tests.lifecycle.bundle import GRADER, add, text, with_record
from tests.quiz import DUE, ON_TIME, edit, submit
from tests.simulated import tree
from tests.teacher import Teacher
from tests.web.conftest import with_rubric

CLASS = "id,name,email\ns4401,Ximena Simulada,ximena@example.edu\n"
PRIVATE = ["s4401", "Ximena", "Simulada", "example.edu", "2026", "2027-03"]


def next_term(her):
    out = her("next-term", "../next", status=0).out
    return Teacher(Course.open(her.home / "next"), her.launcher), out


def found_in(course, *secrets):
    return {
        (path, secret)
        for path, content in tree(course.root).items()
        for secret in [*PRIVATE, *secrets]
        if secret.encode() in content or secret in path
    }


@pytest.mark.slow
def test_her_work_goes_and_nothing_of_the_class_does(ours, her):
    with_rubric(ours)
    her("upgrade", status=0)
    add(her, {"datasets/real.csv": "v\n3\n", "assignments/x/data/y.csv": "1", "notes.txt": "s4401"})
    homework.add_assignment(her.course, homework.doubling(), {"data/z.csv": "2"})
    her.configure('c.Residuo.timezone = "UTC"', DUE)
    her.enrol(CLASS)
    her("release", "quiz", status=0)
    submit(her.course, "s4401", at=ON_TIME)
    her("grade", "quiz")
    her("extend", "quiz", "s4401", "2026-03-20")
    her("accommodate", "s4401", "--days", "2")
    [link] = json.loads(her("invite", "--json").out)
    with open_term(her.course) as term:
        for words in "First wording", "Names the lost degree":
            set_rubric(current(term, "quiz"), "why", [Item(NEW, -3, words)], True, "Tess Ayudante")
        urls = dict.fromkeys(["issuer", "login_url", "token_url", "keys_url"], "https://lms.test")
        save_platform(term.store, client="client-77", audience="", **urls)
        secrets = [link["token"], term.store.token, own_keys(term.store)[0][40:80], "lms.test"]
        secrets += [str(current(term, "quiz").rubric("why").recorded.time())]

    new, out = next_term(her)
    assert found_in(new, *secrets, "Tess", "First wording", str(her.root)) == set()
    assert with_record(new) == with_record(her)
    assert not (new.root / ".bundled/undo").exists()
    assert list(tree(new.root / "source")) == list(
        filter(re.compile("ps/").match, tree(her.root / "source"))
    )
    assert new.course.settings.seed != her.course.settings.seed
    assert all(each in out for each in ("why in quiz", "c.Residuo.due", "notes.txt", "roster.csv"))

    new("release", "quiz", status=0)
    submit(new.course, "another")
    new("grade", "quiz")
    with open_term(new.course) as term:
        [rubric] = current(term, "quiz").every(Rubric)
    assert rubric.deducts
    assert [(item.points, item.text) for item in rubric.items] == [(-3, "Names the lost degree")]


@pytest.mark.parametrize("exchange", ["", "c.Exchange.root = '/srv/exchange'"])
def test_a_course_that_uses_the_exchange_gets_another_id(her, exchange):
    her.configure("c.CourseDirectory.course_id = 'stats'", exchange)
    new, out = next_term(her)
    assert new.course.course_id == ("stats-next" if exchange else "stats")
    assert ("stats-next" in out) == bool(exchange)


SETTINGS = {
    "literal": """
c.Residuo.due = {"quiz": "2026-03-15 23:59"}  # as Ximena asked
c.Residuo.assignments = {"quiz": {"opens": "2026-03-01", "weight": 2, "closes": "2026-04-01"}}
""",
    "key by key": """
# Ximena has until 2026-03-20.
c.Residuo.due = {}; c.Residuo.due["quiz"] = "2026-03-15"
c.Residuo.assignments = {"quiz": {"weight": 2}}
c.Residuo.assignments["quiz"]["closes"] = "2026-04-01"
""",
    "sections": """
c.Residuo.assignments = {"quiz": {"weight": 2, "sections": {"B": {"due": "2026-03-17"}}}}
""",
    "computed": """
from datetime import date, timedelta
START = date(2026, 3, 1)
def week(n):
    return str(START + timedelta(weeks=n))
for name in ["quiz"]:
    c.Residuo.due = {name: week(2)}
    c.Residuo.assignments = {name: dict(weight=2, opens=week(1))}
""",
    "through another name": """
ours = c.Residuo
ours.due = {"quiz": "-".join(["2026", "03", "15"])}
c.Residuo.update(assignments={"quiz": {"weight": 2}})
""",
    "from a module": """
import calendar_of_term
c.Residuo.due = calendar_of_term.DUE
c.Residuo.assignments = calendar_of_term.WEIGHTS
""",
    "from a file": """
import json
c.Residuo.assignments = json.loads(Path("weights.json").read_text())
""",
    "nbgrader's": """
c.Residuo.assignments = {"quiz": {"weight": 2}}
c.CourseDirectory.db_students = [dict(id="s4401", first_name="Ximena")]
c.CourseDirectory.db_assignments = [dict(name="quiz", duedate="2026-03-15")]
c.CourseDirectory.student_id_exclude = "s4401"
c.CourseDirectory.root = ROOT
c.CourseDirectory.db_url = "sqlite:///" + ROOT + "/gradebook.db"
c.CourseDirectory.submitted_directory = "../course/handed"
c.IncludeHeaderFooter.header = ROOT + "/source/header.ipynb"
""",
}


@pytest.mark.parametrize("way", SETTINGS)
def test_no_date_or_student_goes_however_it_was_set(her, way):
    weights = '{"quiz": {"weight": 2}}'
    module = f'DUE = {{"quiz": "2026-03-15"}}\nWEIGHTS = {weights}\n'
    add(her, {"calendar_of_term.py": module, "weights.json": weights, "roster.csv": CLASS})
    her.configure('c.Residuo.timezone = "UTC"', SETTINGS[way].replace("ROOT", repr(str(her.root))))
    new, _ = next_term(her)
    assert found_in(new, str(her.root), "../course") == set()
    was, now = (each.course.settings.model_dump(exclude_unset=True) for each in (her, new))
    was.pop("due", None)
    assert now == was | {"seed": now["seed"], "assignments": json.loads(weights)}
    assert new.course.config.Autograde == her.course.config.Autograde
    assert gradebook_url(new.course).database == str(new.root / "gradebook.db")
    change_settings(new.root, {("due", "quiz"): "2028-03-01"})  # as the site does
    assert new.course.settings.due == {"quiz": "2028-03-01"}


def test_code_and_comments_that_hold_nothing_of_the_term_stay(her):
    add(her, {"faculty.py": "from scales import SCALE\n", "scales.py": "SCALE = 10\n"})
    lines = "import faculty", "# As the faculty has it.", "c.Residuo.scale = faculty.SCALE"
    her.configure(*lines, "c.CourseDirectory.ignore.append('key.*')")
    new, out = next_term(her)
    written = text(new, "nbgrader_config.py")
    assert "\n".join(lines) in written
    assert "ignore.append('key.*')" in written
    assert 'Path(__file__).with_name("gradebook.db")' in written
    assert (new.course.settings.scale, "these settings" in out) == (10, False)


def test_a_course_with_no_settings_file_has_a_next_term(tmp_path, launcher):
    course = homework.make_course(tmp_path / "course", homework.doubling())
    (course.root / "nbgrader_config.py").unlink()
    new, _ = next_term(Teacher(course, launcher))
    assert new.course.every_assignment == ["ps"]


def test_the_next_term_still_takes_our_fixes(ours, her):
    new, _ = next_term(her)
    edit(ours, GRADER, "You divided by n.", "You divided by the size.")
    new("upgrade", status=0)
    assert text(new, GRADER) == text(ours, GRADER)


def test_it_needs_an_empty_folder_outside_the_course(her):
    assert "inside this course" in her.refused("next-term", "next")
    assert "not empty" in her.refused("next-term", "../ours")
    (her.home / "next").mkdir()
    assert next_term(her)[0].course.assignments == ["quiz"]


def test_an_error_leaves_nothing_half_made(her, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(carrying, "_copy_rubrics", fail)
    before = set(her.home.iterdir())
    assert "No space" in her("next-term", "../terms/next", status=1).err
    assert set(her.home.iterdir()) == before
