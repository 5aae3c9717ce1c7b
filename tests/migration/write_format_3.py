"""Writes format-3.zip: a simulated term, played with the release that wrote format 3.

    mkdir OLD && git archive e5dc009 | tar -x -C OLD
    make -C OLD install
    OLD/.venv/bin/python tests/migration/write_format_3.py OLD

The zip holds the course, what that release exported from it, a student's link, and a folder that
had been moved out of submitted/.
"""

import json
import shutil
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

OLD = Path(sys.argv[1]).resolve()
sys.path[:0] = [str(OLD), str(OLD / "src")]

from residuo.workflows.handing import hand_in, read_notebooks, window  # noqa: E402
from residuo.workflows.keeping import current, open_term  # noqa: E402

from residuo.course.confinement import launcher_for  # noqa: E402
from tests.quiz import BLANK, BY_N, DUE, ON_TIME, final, quiz_course, released, submit  # noqa: E402
from tests.teacher import Teacher  # noqa: E402

BEST = 'c.Residuo.assignments = {"quiz": {"counts": "best"}}\n'


def submit_on_site(course, student, notebook, at):
    files = {"quiz.ipynb": notebook}
    with open_term(course) as term:
        ledger = current(term, "quiz")
        [standing] = (each for each in term.standings(ledger) if each.student == student)
        state = window(term, ledger, standing, at)
        hand_in(term, ledger, state, files, read_notebooks(course, "quiz", files), agreed=True)


with tempfile.TemporaryDirectory() as folder:
    home = Path(folder)
    course = quiz_course(home / "course", DUE + BEST)
    with launcher_for(course) as launcher:
        teacher = Teacher(course, launcher)
        rows = (f"s{n},Simulated {n},s{n}@example.edu\n" for n in range(1, 9))
        teacher.enrol("id,name,email\n" + "".join(rows))
        released(course, "quiz")
        submit(course, "s1", at=ON_TIME)
        submit(course, "s2", BY_N, at="2026-03-18 10:00 -06:00")
        submit(course, "s3", BY_N, at=ON_TIME, why="It still needs review.")
        submit(course, "s6", at=ON_TIME, why=BLANK)
        submit(course, "stray", BY_N, at=ON_TIME, why=BLANK)
        submit_on_site(course, "s7", final(course), datetime(2026, 3, 14, tzinfo=UTC))
        submit_on_site(course, "s7", final(course, BY_N), datetime(2026, 3, 15, tzinfo=UTC))
        teacher("grade", "quiz")
        teacher("score", "quiz", "s1", "why", "3.5", "--comment", "Say which mean.")
        teacher("score", "quiz", "s2", "why", "2")
        teacher("extend", "quiz", "s2", "2026-03-17")
        teacher("total", "quiz", "s4", "7", "--reason", "Oral exam.")
        teacher("excuse", "quiz", "s5", "--reason", "Ill.")
        course.work("submitted", "s6", "quiz").rename(home / "moved-away")
        teacher("publish", "quiz")
        [link] = json.loads(teacher("invite", "s7", "--json").out)
        (home / "link.txt").write_text(link["link"])
        teacher("export", "quiz", "-o", "../quiz.csv")
        teacher("export", "-o", "../term.csv")
    for derived in ".residuo", "feedback", "autograded":
        shutil.rmtree(course.root / derived)
    shutil.make_archive(str(Path(__file__).resolve().with_name("format-3")), "zip", folder)
