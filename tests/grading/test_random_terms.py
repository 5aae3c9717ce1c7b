"""Random terms, played through the commands and against a small model of the rules.

The model shares no code with the engine. Every exported grade must be the model's, or be empty for
the model's reason; and the export must refuse exactly when the model says that it is stale.
Missing files, restores, doubtful rosters and undone actions leave the model as it is, so they must
move no grade.
"""

import math
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partialmethod
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from residuo.grading import pool
from residuo.judge.autograder import grade_one
from tests.courses import bare_notebook, hand_in
from tests.quiz import BLANK, DUE, GRADER, quiz_course
from tests.simulated import moodle, worksheet, write
from tests.teacher import Teacher

GROUPS = {"ana": "", "eva": "", "leo": "pair", "noa": "pair"}
NAMES = {
    "ana": "Ana Simulada",
    "eva": "Eva Inventada",
    "leo": "Leo Supuesto",
    "noa": "Noa Ficticia",
}
OWNERS = {"ana": 1, "eva": 2, "pair": 1}  # with Moodle's numbers
AWAY = ["submitted", "submitted/ana", "submitted/pair/quiz/quiz.ipynb", "roster.csv"]
VARIANCES = {"v.var(ddof=1)": Fraction(1), "v.var()": Fraction(1, 4), "0": Fraction(0)}
students, owners = st.sampled_from(sorted(GROUPS)), st.sampled_from(sorted(OWNERS))
shares = st.sampled_from([Fraction(0), Fraction(1, 4), Fraction(1, 2), Fraction(1)])
exercises = st.sampled_from(["why", "why", "variance"])
answers = st.fixed_dictionaries(
    {"variance": st.sampled_from(list(VARIANCES)), "why": st.sampled_from([BLANK, "One.", "Two."])}
)


def rounded(number):
    return Fraction(math.floor(number * 100 + Fraction(1, 2)), 100)


def class_list(names):
    return "id,name,group\n" + "".join(f"{id},{names[id]},{GROUPS[id]}\n" for id in names)


def noon(day):
    """The quiz is due at the end of day 15."""
    return f"2026-03-{day:02} 12:{day:02}"


@dataclass
class Work:
    answers: dict
    day: int  # when it really came
    known: bool  # whether the course has been told
    floor: int  # the latest day that is known of the work that it replaced
    accepted: bool = False
    judged_by: tuple | None = None  # the points under which it last ran


@dataclass
class Model:
    points: dict = field(default_factory=lambda: {"variance": 4, "why": 4})
    work: dict = field(default_factory=dict)
    marks: dict = field(default_factory=dict)  # by owner or member, and exercise
    due: dict = field(default_factory=lambda: dict.fromkeys(GROUPS, 15))
    excused: set = field(default_factory=set)
    interrupted: bool = False

    @property
    def stale(self):
        now = tuple(self.points.values())
        return self.interrupted or any(work.judged_by != now for work in self.work.values())

    def score(self, student, exercise):
        owner, most = GROUPS[student] or student, self.points[exercise]
        answer = self.work[owner].answers[exercise]
        if mark := self.marks.get((student, exercise)) or self.marks.get((owner, exercise)):
            given, marked, out_of = mark
            return given if marked == answer and (out_of == most or not given) else None
        if exercise == "why":
            return 0 if answer == BLANK else None
        return rounded(VARIANCES[answer] * most)

    def undated(self, student):
        work = self.work.get(GROUPS[student] or student)
        return work and not work.known and not work.accepted

    def grade(self, student):
        owner = GROUPS[student] or student
        if student in self.excused or owner not in self.work:
            return "excused" if student in self.excused else "not_submitted"
        work, scores = self.work[owner], {id: self.score(student, id) for id in self.points}
        waiting = ["time_unknown"] * self.undated(student)
        if waiting := waiting + [id for id, score in scores.items() if score is None]:
            return " ".join(waiting)
        due = max(day for other, day in self.due.items() if (GROUPS[other] or other) == owner)
        late = max((work.day if work.known else work.floor) - due, 0)
        return float(rounded((sum(scores.values()) + 2) * max(1 - Fraction(late, 10), 0)))


class Term(RuleBasedStateMachine):
    def __init__(self, launcher, seen):
        super().__init__()
        self.folder, self.model, self.seen, self.day = tempfile.mkdtemp(), Model(), seen, 12
        self.teacher = Teacher(quiz_course(Path(self.folder) / "course", DUE), launcher)
        self.teacher.enrol(class_list(NAMES))
        self.strays = 0
        self.old_inbox = self.teacher.home / "old inbox"

    def teardown(self):
        shutil.rmtree(self.folder)

    def ran(self):
        self.model.interrupted = False
        for work in self.model.work.values():
            work.judged_by = tuple(self.model.points.values())

    def sheet(self):
        """As Moodle would write it now, for those who work alone."""
        rows = [
            (OWNERS[s], NAMES[s], "", noon(w.day))
            for s, w in self.model.work.items()
            if s != "pair"
        ]
        for owner in self.model.work.keys() - {"pair"}:
            self.model.work[owner].known = True
        return worksheet(self.teacher.course, *rows)

    @initialize(first=answers, second=answers)
    def begin(self, first, second):
        self.hand_in("pair", second, "exchange")
        self.hand_in("ana", first, "moodle")
        shutil.copytree(self.teacher.root / "submitted", self.old_inbox)

    @rule(owner=owners, answers=answers, way=st.sampled_from(["exchange", "moodle", "undated"]))
    def hand_in(self, owner, answers, way):
        if self.day == 28:
            return
        self.day += 1
        way = "undated" if (owner, way) == ("pair", "moodle") else way
        before = self.model.work.get(owner)
        floor = max(before.floor, before.day * before.known) if before else 0
        self.model.work[owner] = Work(answers, self.day, way == "exchange", floor)
        code = (
            f"def variance(v):\n    return {answers['variance']}",
            "def mean(v):\n    return v.mean()",
        )
        essay = {"cell_type": "markdown", "id": "why", "source": answers["why"]}
        content = bare_notebook(*code, essay, metadata={"saved": self.day})
        if way == "exchange":
            hand_in(self.teacher.course, owner, "quiz", content)
            hand_in(
                self.teacher.course,
                owner,
                "quiz",
                f"{noon(self.day)} -06:00".encode(),
                "timestamp.txt",
            )
            self.teacher("roster")  # any command takes it in
        else:
            times = ["--times", self.sheet()] if way == "moodle" else []
            self.teacher.download({moodle(NAMES.get(owner, owner), OWNERS[owner]): content}, *times)
            self.ran()

    @rule(student=students, exercise=exercises, share=shares, typed=st.booleans())
    def mark(self, student, exercise, share, typed):
        model, owner = self.model, GROUPS[student] or student
        if model.stale or owner not in model.work:
            return
        given, own = share * model.points[exercise], (student, exercise) in model.marks
        before = model.marks.get((student if own else owner, exercise))
        waits = model.score(student, exercise) is None
        if typed and (waits or not before or before[0] != given):
            self.teacher.type_in_formgrader(student, exercise, float(given))
            self.teacher("report", "quiz")
        else:
            self.teacher("score", "quiz", student, exercise, float(given))
        mark = given, model.work[owner].answers[exercise], model.points[exercise]
        model.marks[student if own or not waits else owner, exercise] = mark

    @rule(student=students, day=st.integers(16, 22))
    def extend(self, student, day):
        self.teacher("extend", "quiz", student, f"2026-03-{day} 23:59")
        self.model.due[student] = day

    @rule(student=students)
    def excuse(self, student):
        undo = student in self.model.excused
        self.teacher("excuse", "quiz", student, *(["--undo"] if undo else ["--reason", "Ill."]))
        self.model.excused ^= {student}

    @rule(variance=st.sampled_from([4, 5]), why=st.sampled_from([3, 4]))
    def change_points(self, variance, why):
        self.model.points = {"variance": variance, "why": why}
        text = GRADER.replace("variance, points=4", f"variance, points={variance}")
        write(
            self.teacher.root / "graders/quiz.py",
            text.replace('"why", points=4', f'"why", points={why}'),
        )

    @rule()
    def regrade(self):
        self.teacher("grade", "quiz")
        self.ran()

    @rule()
    def interrupt(self):
        def stop(*_, completed, total):
            if completed:
                raise OSError("stopped after the first notebook")

        # Threads that outlived the command could change this process's folder under the next one.
        waiting = partialmethod(lambda pool, end, **_: end(pool), ThreadPoolExecutor.shutdown)
        with (
            patch("rich.progress.Progress.update", stop),
            patch.object(ThreadPoolExecutor, "shutdown", waiting),
        ):
            assert "Stopped" in self.teacher("grade", "quiz", "--force", status=1).err
        self.model.interrupted = True

    @rule(name=st.sampled_from(["gradebook.db", "autograded", "feedback"]))
    def delete_a_copy(self, name):
        path = self.teacher.root / name
        shutil.rmtree(path) if path.is_dir() else path.unlink()
        self.regrade()

    def assert_no_grade_moved(self):
        self.export("")

    @rule(path=st.sampled_from(AWAY))
    def move_away_and_back(self, path):
        place, away = self.teacher.root / path, self.teacher.home / "away"
        if place.exists():
            place.rename(away)
            self.assert_no_grade_moved()
            away.rename(place)
            self.assert_no_grade_moved()

    @rule()
    def put_back_an_old_inbox(self):
        shutil.rmtree(self.teacher.root / "submitted")
        shutil.copytree(self.old_inbox, self.teacher.root / "submitted")
        self.assert_no_grade_moved()

    @rule(file=st.sampled_from(["graders/quiz.py", "assignments/quiz.md", "nbgrader_config.py"]))
    def empty_a_file_and_put_it_back(self, file):
        content = (self.teacher.root / file).read_bytes()
        write(self.teacher.root / file, "")
        self.teacher.refused("export", "quiz", "-o", "../x.csv")
        write(self.teacher.root / file, content)
        self.assert_no_grade_moved()

    @rule()
    def restore_a_backup(self):
        backup = self.teacher.home / "backup.zip"
        self.teacher("backup", backup, status=0)
        shutil.rmtree(self.teacher.root)
        with ZipFile(backup) as archive:
            archive.extractall(self.teacher.root)
        backup.unlink()
        self.assert_no_grade_moved()

    @rule(student=students)
    def withdraw_and_undo(self, student):
        owner = GROUPS[student] or student
        if owner in self.model.work:
            self.assert_no_grade_moved()
            self.teacher("withdraw", "quiz", student)
            work = self.model.work.pop(owner)
            if self.model.work:
                self.assert_no_grade_moved()
            self.teacher("withdraw", "quiz", student, "--undo")
            self.model.work[owner] = work
            self.assert_no_grade_moved()

    @rule(on_disk=st.booleans())
    def swap_two_ids(self, on_disk):
        swapped = class_list(NAMES | {"ana": NAMES["eva"], "eva": NAMES["ana"]})
        if on_disk:
            write(self.teacher.root / "roster.csv", swapped)
        else:
            self.teacher("roster", write(self.teacher.home / "swapped.csv", swapped), status=1)
        self.assert_no_grade_moved()

    @rule(student=students, change=st.sampled_from(["drop", "id", "merge"]))
    def change_a_person_and_undo(self, student, change):
        other = "eva" if student == "ana" else "ana"
        calls = {
            "drop": ["edit", student, "--drop"],
            "id": ["edit", student, "--id", "corrected"],
            "merge": ["merge", student, other],
        }
        self.teacher("people", *calls[change])
        self.teacher("people", "undo")
        self.assert_no_grade_moved()

    @rule(student=students)
    def give_a_stray_take_it_back_and_withdraw_it(self, student):
        self.assert_no_grade_moved()
        self.strays += 1
        stray, essay = f"stray{self.strays}", {"cell_type": "markdown", "source": BLANK}
        notebook = bare_notebook("def variance(v):\n    return 0", "mean = sum", essay)
        hand_in(self.teacher.course, stray, "quiz", notebook)
        self.regrade()
        self.teacher("give", "quiz", stray, student)
        self.teacher("give", "quiz", stray, "--undo")
        self.teacher("withdraw", "quiz", stray)
        self.assert_no_grade_moved()

    @rule(option=st.sampled_from(["", "--on-time", "--into"]))
    def export(self, option):
        model = self.model
        if model.stale:
            assert "residuo grade quiz" in self.teacher.refused("export", "quiz", "-o", "../x.csv")
            self.seen.add("refused")
            self.regrade()
        if option == "--into":
            self.teacher.fill(self.sheet())
        for student in filter(model.undated, GROUPS if option == "--on-time" else ()):
            model.work[GROUPS[student] or student].accepted = True
        exported = self.teacher.grades(*[option] * (option == "--on-time"))
        assert exported == {student: model.grade(student) for student in GROUPS}
        final = {student: grade for student, grade in exported.items() if isinstance(grade, float)}
        assert final.items() <= self.teacher.in_nbgrader().items()
        self.seen |= {"grade" if student in final else exported[student] for student in GROUPS}

    @rule()
    def export_plainly(self):
        self.export("")


@pytest.mark.slow
def test_every_exported_grade_is_the_models_or_empty_with_its_reason(launcher, monkeypatch):
    results, seen = {}, set()

    def remembered(autograder, launcher, submission, pictures):
        """The engine is real, and runs each distinct notebook once for each grader."""
        key = autograder.digest, submission["notebook"].partition(b'"cells"')[2]
        if key not in results:
            results[key] = grade_one(autograder, launcher, submission, pictures)
        return results[key]

    monkeypatch.setattr(pool, "grade_one", remembered)
    options = {"stateful_step_count": 25, "suppress_health_check": list(HealthCheck)}
    run_state_machine_as_test(
        lambda: Term(launcher, seen), settings=settings(max_examples=25, **options)
    )
    assert seen >= {"grade", "refused", "why", "time_unknown", "not_submitted", "excused"}
