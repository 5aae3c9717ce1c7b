"""Writes format-5.zip: a simulated term, played with the release that wrote format 5.

    mkdir OLD && git archive 54d4825 | tar -x -C OLD
    make -C OLD install
    OLD/.venv/bin/python tests/migration/write_format_5.py OLD

The zip holds the course, and what that release exported from it.
"""

import shutil
import sys
import tempfile
from pathlib import Path

OLD = Path(sys.argv[1]).resolve()
sys.path[:0] = [str(OLD), str(OLD / "src")]

from residuo.course.confinement import launcher_for  # noqa: E402
from residuo.marking.answers import answer_of  # noqa: E402
from residuo.marking.cell_comments import comment_on  # noqa: E402
from residuo.marking.rules import make_rule  # noqa: E402
from residuo.sync.opening import current, open_term  # noqa: E402
from tests.quiz import BLANK, BY_N, DUE, ON_TIME, quiz_course, released, submit  # noqa: E402
from tests.teacher import Teacher  # noqa: E402

with tempfile.TemporaryDirectory() as folder:
    course = quiz_course(Path(folder) / "course", DUE)
    with launcher_for(course) as launcher:
        teacher = Teacher(course, launcher)
        teacher.enrol("id,name\n" + "".join(f"s{n},Simulated {n}\n" for n in range(1, 6)))
        released(course, "quiz")
        submit(course, "s1", at=ON_TIME)
        submit(course, "s2", BY_N, at="2026-03-17 10:00 -06:00", why=BLANK)
        submit(course, "s3", BY_N, at=ON_TIME, why="It still needs review.")
        teacher("grade", "quiz")
        teacher("score", "quiz", "s1", "why", "3.5", "--comment", "Say which mean.")
        teacher("extend", "quiz", "s2", "2026-03-16")
        teacher("excuse", "quiz", "s4", "--reason", "Ill.")
        teacher("publish", "quiz")
        with open_term(course) as term:
            records = current(term, "quiz")
            grades = {each.student: each for each in term.student_grades(records)}
            wrong = [answer_of(records, grades[id], "variance") for id in ("s2", "s3")]
            make_rule(records, wrong, 3, "Use n - 1.", "teacher")
            comment_on(records, grades["s1"].work.attempt, 3, "Tidy code.", "teacher")
        teacher("export", "quiz", "-o", "../quiz.csv")
        teacher("export", "-o", "../term.csv")
    for derived in ".residuo", "feedback", "autograded", "release":
        shutil.rmtree(course.root / derived)
    shutil.make_archive(str(Path(__file__).resolve().with_name("format-5")), "zip", folder)
