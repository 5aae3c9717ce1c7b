import hashlib
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from residuo.course.folder import Course
from residuo.integrations.class_lists import ClassList
from residuo.store.database import database_file
from residuo.store.schedule import due_for
from residuo.submissions.worksheets import identify_rows, take_dates
from residuo.sync.opening import open_term
from tests.simulated import make_course, worksheet, write
from tests.teacher import Teacher
from tests.web.conftest import graded, graded_folder  # noqa: F401


def sections(teacher):
    with open_term(teacher.course) as term:
        return {person.shown_id: person.section for person in term.roster.people}


def test_a_section_stays_until_someone_changes_it(tmp_path):
    teacher = Teacher(make_course(tmp_path), None)
    teacher.enrol("id,name\ns1,Ana\ns2,Bea\ns3,Cai\n")
    assert "Section" not in teacher("people").out
    said = teacher.enrol("id,name,Sección\ns1,Ana,A\ns2,Bea,B\ns3,Cai,\n").out
    assert "Bea (s2) is now in section B." in said
    assert "s2,Bea,,B" in (teacher.root / "roster.csv").read_text()
    assert "Ana" not in teacher("people", "--section", "b").out
    assert "The sections are: A; B." in teacher.refused("people", "--section", "C")
    teacher.enrol("id,name\ns1,Ana\ns3,Cai\n")
    assert sections(teacher) == {"s1": "A", "s2": "B", "s3": ""}
    teacher("people", "merge", "s1", "s3")
    teacher("people", "edit", "s2", "--section", "")
    assert sections(teacher) == {"s2": "", "s3": "A"}
    for _ in range(2):
        teacher("people", "undo")
    assert sections(teacher) == {"s1": "A", "s2": "B", "s3": ""}
    for _ in range(2):
        teacher("people", "undo")
    assert set(sections(teacher).values()) == {""}


def test_dates_that_reach_nobody_and_grades_that_move_are_told(graded):  # noqa: F811
    graded.configure('c.Residuo.assignments = {"quiz": {"sections": {"B": {"due": "2026-03-13"}}}}')
    assert "quiz has dates for section B, but no student is in it" in graded("people").err
    listed = "id,section\nana,A\nbea,A\ncai,A\ndan,A\neva,B\nflo,\n"
    shown = graded("roster", write(graded.home / "new.csv", listed), "--preview").out.splitlines()
    assert shown[0].endswith("Simulated Eva (eva): grade 6 → 4.8, days late 0 → 2.")
    assert "residuo extend" in shown[1] and sections(graded)["eva"] == ""
    write(graded.root / "roster.csv", listed)
    assert "would change grades" in graded("people").err and sections(graded)["eva"] == ""
    done = graded.enrol(listed)
    assert done.out.splitlines()[:2] == shown[:2]
    assert "Simulated Flo has no section" in done.err and "no student" not in done.err
    assert "grade 4.8 → 6" in graded("people", "undo").out


def test_moodles_due_dates_are_compared_with_each_sections(tmp_path):
    own = {"Early": {"due": "2026-03-10"}, "Late": {"due": "2026-03-20"}}
    course = make_course(
        tmp_path, due={"hw1": "2026-03-15"}, assignments={"hw1": {"sections": own}}
    )
    cases = [  # the section, the day in Moodle, and the day that counts
        ("Late", 20, 20),
        ("Late", 15, 20),
        ("Late", 18, 18),
        ("Late", 22, 22),
        ("Early", 10, 10),
        ("Early", 15, 15),
        ("Other", 15, 15),
    ]
    listed = "".join(f"s{n}@x.test,{case[0]}\n" for n, case in enumerate(cases))
    Teacher(course, None).enrol(f"email,section\n{listed}")
    rows = [
        (n + 1, f"S{n}", f"s{n}@x.test", "-", "Enviado", f"2026-03-{case[1]} 23:59")
        for n, case in enumerate(cases)
    ]
    sheet = ClassList.read(worksheet(course, *rows, more="Fecha de entrega"))
    with open_term(course) as term:
        records = term.records("hw1")
        take_dates(term, records, sheet, identify_rows(term, records, sheet))
        policy = term.policy(records)
        due = [due_for(records, policy, [person]) for person in term.roster.people]
    assert [date.astimezone(policy.zone).day for date in due] == [case[2] for case in cases]
    [remark] = term.remarks
    assert "Moodle gives section Early a later due date" in remark.text


@pytest.mark.slow
def test_an_earlier_releases_roster_gives_its_sections(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "migration" / "format-4.zip", tmp_path)
    teacher = Teacher(Course.open(tmp_path / "course"), None)
    file = teacher.root / "roster.csv"
    titles, *rows = file.read_text().splitlines()
    write(file, "\n".join([f"{titles},Section", *(f"{row},B" for row in rows)]))
    with closing(sqlite3.connect(database_file(teacher.course))) as store, store:
        digest = hashlib.sha256(file.read_bytes()).hexdigest()
        store.execute("replace into memos values ('roster.csv', ?)", [digest])
    assert sections(teacher)["s1"] == "B"
    teacher("people", "edit", "s1", "--section", "")
    assert sections(teacher)["s1"] == ""
