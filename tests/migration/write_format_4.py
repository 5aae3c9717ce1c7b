"""Writes format-4.zip: a simulated term, played with the release that wrote format 4.

    mkdir OLD && git archive 916d4f7 | tar -x -C OLD
    make -C OLD install
    OLD/.venv/bin/python tests/migration/write_format_4.py OLD

The zip holds the course, and what that release exported from it.
"""

import shutil
import sys
import tempfile
from pathlib import Path

OLD = Path(sys.argv[1]).resolve()
sys.path[:0] = [str(OLD), str(OLD / "src")]

from residuo.course.confinement import launcher_for  # noqa: E402
from residuo.store.facts import RegradeRequest  # noqa: E402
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
        teacher("excuse", "quiz", "s4", "--reason", "Ill.")
        teacher("publish", "quiz")
        with open_term(course) as term:
            for author, text in (
                ("", "Which other mean is there?"),
                ("teacher", "The population's."),
            ):
                request = RegradeRequest(person="s1", exercise="why", author=author, text=text)
                current(term, "quiz").add(request)
        teacher("export", "quiz", "-o", "../quiz.csv")
        teacher("export", "-o", "../term.csv")
    for derived in ".residuo", "feedback", "autograded", "release":
        shutil.rmtree(course.root / derived)
    shutil.make_archive(str(Path(__file__).resolve().with_name("format-4")), "zip", folder)
