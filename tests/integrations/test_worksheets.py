import pytest

from tests.quiz import BLANK, BY_N, final, quiz_course, work
from tests.simulated import ENGLISH, SPANISH, moodle, rows_of, worksheet, write
from tests.teacher import Teacher

CANVAS = """Student;ID;SIS User ID;SIS Login ID;Section;Lab (7);{} (8);Current Score
;;;;;;Manual Posting;
    Points Possible;;;;;5,00;50,00;(read only)
Simulada, Ana;11;;a1;A;4,00;;80,00
Simulada, Ana;12;;a2;A;3,00;;60,00
Ficticia, Eva;13;;eva;A;;EX;
Inventado, Leo;15;;leo;A;;;
Student, Test;14;;f00;A;;;
"""


@pytest.fixture
def teacher(tmp_path, launcher):
    return Teacher(quiz_course(tmp_path / "course"), launcher)


@pytest.mark.parametrize(
    ("header", "maximum", "grade"),
    [(SPANISH, "11,25", "6,75"), (ENGLISH, "100.00", "60.00"), (ENGLISH, "1,000.00", "600.00")],
)
def test_moodles_worksheet_gets_scaled_grades_and_no_other_change(teacher, header, maximum, grade):
    teacher.download({moodle("Ana Simulada", 1): final(teacher.course)})
    student = 1, "Ana Simulada", "a@example.edu", "-", "", "x" * 140_000
    sheet = worksheet(teacher.course, student, header=header, maximum=maximum, more="Online text")
    teacher.fill(sheet)
    expected = rows_of(sheet)
    expected[1][4] = grade
    assert rows_of(teacher.home / "filled.csv") == expected
    assert (teacher.home / "filled.csv").read_bytes().startswith(f"\ufeff{header},".encode())


def test_a_spanish_date_of_grading_is_rewritten_for_moodles_importer(teacher):
    teacher.download({moodle("Ana", 1): final(teacher.course)})
    sheet = worksheet(teacher.course, (1, "Ana", ""))
    write(sheet, sheet.read_text().replace('",-,', '","jueves, 2 de abril de 2026, 13:42",'))
    assert "worksheet to Moodle first" in teacher.fill(sheet)[1]
    assert rows_of(teacher.home / "filled.csv")[1][8] == "2026-04-02 13:42"


def test_extra_credit_stops_at_the_maximum_and_a_real_zero_is_written(teacher):
    nothing = work(teacher.course, why=BLANK, mean="pass", variance="pass")
    teacher.download({moodle("Ana", 1): final(teacher.course), moodle("Eva", 2): nothing})
    teacher.type_in_formgrader("ana", "why", 4, extra=2)
    assert teacher.fill(worksheet(teacher.course, (1, "Ana", ""), (2, "Eva", "")))[0] == [
        "10,00",
        "0,00",
    ]


def test_each_student_without_a_grade_is_listed_with_the_reason(teacher):
    files = {"ana.ipynb": work(teacher.course), "eva.pdf": "%PDF"}
    teacher.download(
        files | {"max.ipynb": final(teacher.course), "zoe.ipynb": final(teacher.course)}
    )
    names = enumerate(["Ana", "Eva", "Leo", "Max"], 1)
    sheet = worksheet(teacher.course, *((number, name, "") for number, name in names))
    write(sheet, "No".join(sheet.read_text().rsplit("Sí", 1)))
    grades, said = teacher.fill(sheet)
    assert grades == [""] * 4
    reasons = ["why must still be graded", "unreadable", "no submission", "locked", "no row"]
    assert all(reason in line for reason, line in zip(reasons, said.splitlines()[1:], strict=True))


def test_namesakes_are_matched_by_number_or_not_at_all(teacher):
    teacher.download({"ana simulada.ipynb": final(teacher.course)})
    sheet = worksheet(teacher.course, (1, "Ana Simulada", ""), (2, "Ana Simulada", ""))
    assert teacher.fill(sheet)[0] == ["", ""]
    teacher.download(
        {moodle("Ana Simulada", n): final(teacher.course, m) for n, m in ((1, BY_N), (2, None))}
    )
    assert teacher.fill(sheet)[0] == ["3,00", "6,00"]


def test_a_number_alone_does_not_give_work_to_someone_of_another_name(teacher):
    teacher.download({moodle("Equipo1", 1): final(teacher.course)})
    assert teacher.fill(worksheet(teacher.course, (1, "Ana Simulada", "")))[0] == [""]


def test_a_roster_may_know_a_participant_by_another_name(teacher):
    teacher.enrol("id,name,email\ns1,Pepe Supuesto,p@example.edu\n")
    sheet = worksheet(teacher.course, (1, "José Ficticio", "p@example.edu"))
    teacher.download(
        {moodle("José Ficticio", 1): final(teacher.course)}, "--times", sheet, status=0
    )
    assert teacher.grades() == {"s1": 6}


def test_the_worksheet_of_another_assignment_is_refused(teacher):
    teacher.download({moodle("Eva Ficticia", 3): final(teacher.course)})
    sheet = worksheet(teacher.course, (53, "Eva Ficticia", ""))
    assert "another assignment" in teacher.refused("export", "quiz", "-o", "o.csv", "--into", sheet)


@pytest.mark.parametrize(
    ("title", "options"), [("QUIZ", []), ("Tarea 3: Quiz", []), ("T3", ["--title", "t3"])]
)
def test_canvas_gets_the_assignments_column_filled(teacher, title, options):
    names = {"simuladaana_11_1": None, "simuladaana_12_2": BY_N, "ficticiaeva_13_3": None}
    teacher.download(
        {f"{name}_t.ipynb": final(teacher.course, slip) for name, slip in names.items()}
    )
    sheet = write(teacher.home / "canvas.csv", CANVAS.format(title))
    teacher("roster", sheet)
    teacher("excuse", "quiz", "leo", "--reason", "Ill.")
    expected = rows_of(sheet, ";")
    expected[3][6], expected[4][6], expected[6][6] = "30,00", "15,00", "EX"
    assert "excused or not assigned" in teacher.fill(sheet, *options)[1]
    assert rows_of(teacher.home / "filled.csv", ";") == expected


def test_canvas_without_points_possible_gets_the_points_and_a_remark(teacher):
    teacher.download({"ana_11_1_t.ipynb": final(teacher.course)})
    grades, said = teacher.fill(
        write(teacher.home / "c.csv", "Student,ID,Section,Quiz (8)\nAna,11,A,\n")
    )
    assert grades == ["6.00"] and "not scaled" in said


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CANVAS.format("Essay"), "'Essay (8)'"),
        ("Student,ID,Section,Essay (8)\nAna,11,A,4.00\n", "--title"),
        ("Student,ID,Section,Essay (8)\nAna,11,A,\n", "--title"),
        ("name,grade\nAna,\n", "neither a Moodle"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Ana,,Good\n", "by points"),
        ('Identifier,Full name,Grade,Maximum grade\nParticipant 1,Ana,,"1,000"\n', "'1,000'"),
    ],
)
def test_a_worksheet_that_cannot_be_filled_is_refused(teacher, content, cause):
    teacher.download({"ana.ipynb": final(teacher.course)})
    sheet = write(teacher.home / "sheet.csv", content)
    assert cause in teacher.refused("export", "quiz", "-o", "../out.csv", "--into", sheet)
    assert not (teacher.home / "out.csv").exists()
