"""Writes format-2.zip: a simulated term, played with the release that wrote format 2.

    mkdir OLD && git archive c8322be | tar -x -C OLD
    python tests/migration/write_format_2.py OLD

The zip holds the course, and what that release exported from it.
"""

import shutil
import sys
import tempfile
from pathlib import Path

OLD = Path(sys.argv[1]).resolve()
sys.path[:0] = [str(OLD), str(OLD / "src")]

from residuo.course.confinement import launcher_for  # noqa: E402
from tests.quiz import BY_N, DUE, ON_TIME, quiz_course, submit  # noqa: E402
from tests.teacher import Teacher  # noqa: E402

with tempfile.TemporaryDirectory() as folder:
    course = quiz_course(Path(folder) / "course", DUE)
    with launcher_for(course) as launcher:
        teacher = Teacher(course, launcher)
        teacher.enrol("id,name\n" + "".join(f"s{n},Simulated {n}\n" for n in range(1, 6)))
        submit(course, "s1", at=ON_TIME)
        submit(course, "s2", BY_N, at="2026-03-18 10:00 -06:00")
        submit(course, "s3", BY_N, at=ON_TIME, why="It still waits.")
        teacher("grade", "quiz")
        teacher("score", "quiz", "s1", "why", "3.5", "--comment", "Say which mean.")
        teacher("score", "quiz", "s2", "why", "2")
        teacher("score", "quiz", "s2", "variance", "3")
        teacher("extend", "quiz", "s2", "2026-03-17")
        teacher("total", "quiz", "s4", "7", "--reason", "Oral exam.")
        teacher("export", "quiz", "-o", "../quiz.csv")
        teacher("export", "-o", "../term.csv")
    for derived in ".residuo", "feedback", "autograded":
        shutil.rmtree(course.root / derived)
    shutil.make_archive(str(Path(__file__).resolve().with_name("format-2")), "zip", folder)
