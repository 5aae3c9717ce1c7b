"""Random terms with sections, slip days, accommodations, clocks and bonus points.

Students use the running site, and the teacher uses commands and the settings, in any order. After
each step the site must have the model's grades, and at the end so must the exports.
"""

import shutil
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from residuo.course.folder import Course
from residuo.grading import pool
from residuo.judge import autograder
from residuo.web import app, submitting
from tests.courses import bare_notebook
from tests.grading.policy_model import CLASS_DATES, DAY, PAIR, POINTS, STUDENTS, Model
from tests.quiz import REFERENCE, SETTINGS, released
from tests.simulated import write
from tests.teacher import Teacher
from tests.web.conftest import open_site  # noqa: F401

ZERO = datetime(2099, 3, 1, tzinfo=UTC)  # so that no clock has run out when a command is typed
HANDOUT = '# {name}\n\n```python exercise="mean"\n```\n\n```python exercise="variance"\n```\n'
GRADER = """\
from reference import quiz
from residuo.authoring import function

for exercise in (
    mean := function("mean", quiz.mean, points=4),
    variance := function("variance", quiz.variance, points=2, bonus={bonus}),
):
    exercise.inputs(lambda rng: [rng.normal(50, 10, size=4)])
"""
ANSWERS = {
    "mean": "def mean(v):\n    return v.mean()",
    "variance": "def variance(v):\n    return v.var(ddof=1)",
}
DATES_OF_B = {
    "exam": [{}, {"closes": 11 * DAY + 45}, {"opens": 11 * DAY + 40, "closes": 11 * DAY + 150}],
    "homework": [{}, {"due": 9 * DAY}, {"due": 13 * DAY}],
    "lab": [{}, {"due": 10 * DAY}, {"due": 16 * DAY}, {"closes": 13 * DAY}],
}
students, names = st.sampled_from(STUDENTS), st.sampled_from(sorted(CLASS_DATES))
homeworks = st.sampled_from(["homework", "lab"])
solved = st.sampled_from([("mean", "variance"), ("mean",), ("variance",)])


def typed(minute):
    return f"{ZERO + timedelta(minutes=minute):%Y-%m-%d %H:%M}"


def as_typed(dates):
    return {kind: typed(minute) for kind, minute in dates.items()}


def settings_of(model):
    own = {}
    for name, dates in CLASS_DATES.items():
        own[name] = {kind: text for kind, text in as_typed(dates).items() if kind != "due"}
        own[name] |= {"groups": name == "lab", "sections": {"B": as_typed(model.dates_of_b[name])}}
    own["lab"]["counts"] = "best" if model.best else "last"
    own["exam"]["minutes"] = model.minutes
    due = {name: typed(dates["due"]) for name, dates in CLASS_DATES.items() if "due" in dates}
    chosen = {"timezone": "UTC", "late_penalty_per_day": 0.1, "slip_days": model.slip_days}
    chosen |= {"due": due, "assignments": own}
    return SETTINGS + "".join(f"c.Residuo.{key} = {value!r}\n" for key, value in chosen.items())


def class_list(model):
    rows = (f"{id},{'pair' if id in PAIR else ''},{model.section[id]}\n" for id in STUDENTS)
    return "id,group,Section\n" + "".join(rows)


class Clock(datetime):
    """What the site takes for the present."""

    minute = 0

    @classmethod
    def now(cls, zone=None):
        return ZERO + timedelta(minutes=cls.minute)


class Term(RuleBasedStateMachine):
    def __init__(self, teacher, start_site, seen):
        super().__init__()
        self.teacher, self.start_site, self.seen, self.model = teacher, start_site, seen, Model()
        self.site = start_site(teacher)
        self.visitors = {id: self.site.invite(id, "student") for id in STUDENTS}
        self.now = {"exam": 11 * DAY - 10, "homework": 9 * DAY, "lab": 11 * DAY}  # each by itself

    def teardown(self):
        self.start_site.stop()
        for name in CLASS_DATES:
            if any(submitted == name for submitted, _ in self.model.attempts):
                for id, row in self.teacher.table(name).items():
                    grade = float(row["score"]) if row["score"] else None
                    assert grade == self.model.grade(name, id)

    def wait(self, name, minutes):
        self.now[name] += minutes
        Clock.minute = self.now[name]
        return Clock.minute

    def save_settings(self):
        write(self.teacher.root / "nbgrader_config.py", settings_of(self.model))

    @initialize(slip_days=st.sampled_from([2, 3, 0]), best=st.booleans(), exercises=solved)
    def begin(self, slip_days, best, exercises):
        self.model.best = best
        self.change_slip_days(slip_days)
        self.move_to_the_other_section("eva")
        self.submit_homework("lab", "leo", exercises, hours=1)

    @rule(name=homeworks, student=students, exercises=solved, hours=st.sampled_from([30, 1, 50]))
    def submit_homework(self, name, student, exercises, hours):
        self.submit(name, student, exercises, self.wait(name, hours * 60))

    @rule(student=students, exercises=solved)
    def submit_both_late(self, student, exercises):
        for name in "homework", "lab":
            self.submit_homework(name, student, exercises, hours=26)

    @rule(student=students, exercises=solved, minutes=st.sampled_from([30, 5, 61]))
    def sit_the_exam(self, student, exercises, minutes):
        self.download_the_exam(student)
        self.submit("exam", student, exercises, self.wait("exam", minutes))

    @rule(student=students)
    def download_the_exam(self, student):
        model, now = self.model, self.wait("exam", 10)
        reply = self.visitors[student].api("assignments/exam/release")
        if student not in model.started:
            assert (reply.status_code == 200) == model.is_open("exam", student, now)
        if reply.status_code == 200:
            model.started.setdefault(student, now)

    def submit(self, name, student, exercises, now):
        model = self.model
        notebook = bare_notebook(*map(ANSWERS.get, exercises), metadata={"saved": now})
        reply = self.visitors[student].api(f"assignments/{name}/attempts?late=yes", notebook)
        assert (reply.status_code == 202) == model.is_open(name, student, now), reply.json
        if reply.status_code != 202:
            self.seen.add("out of time" if student in model.started and name == "exam" else "shut")
            return
        if name == "exam":
            model.started.setdefault(student, now)
        attempt = now, sum(map(POINTS.get, exercises))
        model.attempts.setdefault((name, model.team(name, student)), []).append(attempt)
        self.site.wait()

    @rule(student=students)
    def move_to_the_other_section(self, student):
        self.model.section[student] = "B" if self.model.section[student] == "A" else "A"
        self.teacher("roster", write(self.teacher.home / "list.csv", class_list(self.model)))

    @rule(name=names, choice=st.integers(1, 12))
    def change_the_dates_of_b(self, name, choice):
        self.model.dates_of_b[name] = DATES_OF_B[name][choice % len(DATES_OF_B[name])]
        self.save_settings()

    @rule(days=st.sampled_from([1, 4, 0]))
    def change_slip_days(self, days):
        self.model.slip_days = days
        self.save_settings()

    @rule(minutes=st.sampled_from([20, 60, 80]))
    def change_the_time_limit(self, minutes):
        self.model.minutes = minutes
        self.save_settings()

    @rule(student=students, factor=st.sampled_from([1.5, 2]), days=st.sampled_from([1, 3]))
    def accommodate_or_take_it_back(self, student, factor, days):
        if self.model.days[student]:
            self.teacher("accommodate", student, "--undo")
            factor, days = 1, 0
        else:
            self.teacher("accommodate", student, "--time", factor, "--days", days)
        self.model.factor[student], self.model.days[student] = factor, days

    @rule(student=st.sampled_from([*STUDENTS, "--all"]))
    def give_extra_time(self, student):
        self.teacher("extra-time", "exam", student, "--minutes", 15)
        for each in STUDENTS if student == "--all" else [student]:
            self.model.extra[each] += 15

    @rule(name=homeworks, student=students, days=st.sampled_from([1, 4]))
    def extend_or_take_it_back(self, name, student, days):
        model = self.model
        if model.extended.pop((name, student), None):
            self.teacher("extend", name, student, "--undo")
        else:
            until = model.section_dates(name, student)["due"] + days * DAY
            self.teacher("extend", name, student, typed(until))
            model.extended[name, student] = until

    @rule(name=homeworks, student=students)
    def excuse_or_take_it_back(self, name, student):
        undo = (name, student) in self.model.excused
        self.teacher("excuse", name, student, *(["--undo"] if undo else ["--reason", "Ill."]))
        self.model.excused ^= {(name, student)}

    @rule(name=homeworks)
    def make_a_bonus_or_require_it_again(self, name):
        self.model.bonus ^= {name}
        grader = GRADER.format(bonus=name in self.model.bonus)
        write(self.teacher.root / f"graders/{name}.py", grader)
        released(self.teacher.course, name)
        if any(submitted == name for submitted, _ in self.model.attempts):
            self.teacher("grade", name)

    @rule()
    def restart(self):
        self.site = self.start_site(self.teacher)
        for visitor in self.visitors.values():
            visitor.site = self.site

    @invariant()
    def the_site_has_the_models_grades(self):
        model = self.model
        with self.site.service.course_state as course_state:
            course_state.refresh()
            grades = {
                (name, each.student): each
                for name in CLASS_DATES
                for each in course_state.grade_cache(name).student_grades
            }
        for (name, id), found in grades.items():
            wanted = model.grade(name, id), model.maximum(name), model.slip_days_used(name, id)
            assert (found.grade, found.maximum, found.slip_days) == wanted, (name, id)
            cases = {
                "covered": found.slip_days and not found.penalty,
                "partly covered": found.slip_days and found.penalty,
                "above the maximum": (found.grade or 0) > found.maximum,
            }
            self.seen |= {case for case, holds in cases.items() if holds}

    @invariant()
    def each_clock_ends_when_the_models_does(self):
        for student in self.model.started:
            ends = self.visitors[student].api("assignments/exam").json["ends"]
            assert ends[:16].replace("T", " ") == typed(self.model.last_minute("exam", student))


@pytest.fixture
def course_folder(tmp_path, launcher):
    root = tmp_path / "course"
    write(root / "nbgrader_config.py", settings_of(Model()))
    write(root / "roster.csv", class_list(Model()))
    write(root / "reference/quiz.py", REFERENCE)
    for name in CLASS_DATES:
        write(root / f"assignments/{name}.md", HANDOUT.format(name=name))
        write(root / f"graders/{name}.py", GRADER.format(bonus=name in Model().bonus))
    for name in CLASS_DATES:
        released(Course.open(root), name)
    return root


@pytest.mark.slow
def test_every_grade_and_clock_is_the_models(course_folder, open_site, launcher, monkeypatch):  # noqa: F811
    results, seen, numbers, grade_one = {}, set(), count(), autograder.grade_one

    def remembered(grader, launcher, submission, pictures=True):
        """The engine is real, and runs each distinct notebook once for each grader."""
        key = grader.digest, submission["notebook"].partition(b'"cells"')[2]
        if key not in results:
            results[key] = grade_one(grader, launcher, submission, pictures)
        return results[key]

    def new_term():
        copy = shutil.copytree(course_folder, course_folder.parent / f"{next(numbers)}/course")
        return Term(Teacher(Course.open(copy), launcher), open_site, seen)

    for module in autograder, pool:
        monkeypatch.setattr(module, "grade_one", remembered)
    for module in app, submitting:
        monkeypatch.setattr(module, "datetime", Clock)
    options = {"stateful_step_count": 30, "suppress_health_check": list(HealthCheck)}
    run_state_machine_as_test(
        new_term, settings=settings(max_examples=7, phases=["generate"], **options)
    )
    assert seen == {"covered", "partly covered", "above the maximum", "out of time", "shut"}
