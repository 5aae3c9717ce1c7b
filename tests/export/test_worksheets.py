import pytest

from residuo.errors import UsageError
from residuo.export.worksheets import fill_worksheet
from residuo.results import State
from tests.term.simulated import (
    ENGLISH,
    SPANISH,
    hand_in,
    make_course,
    moodle,
    rows_of,
    standing,
    worksheet,
    write,
)

CANVAS = """Student;ID;SIS User ID;SIS Login ID;Section;Quiz (7);{} (8);Current Score
;;;;;;Manual Posting;
    Points Possible;;;;;5,00;50,00;(read only)
Simulada, Ana;11;;a1;A;4,00;;80,00
Simulada, Ana;12;;a2;A;3,00;;60,00
Ficticia, Eva;13;;eva;A;;EX;
Student, Test;14;;f00;A;;;
"""


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path)


def fill(course, standings, sheet, delimiter=","):
    lines = fill_worksheet(course, "hw1", standings, sheet, course.root / "out.csv")
    return rows_of(course.root / "out.csv", delimiter), lines


@pytest.mark.parametrize(
    ("header", "maximum", "grade"),
    [(SPANISH, "10,00", "6,75"), (ENGLISH, "100.00", "67.50"), (ENGLISH, "1,000.00", "675.00")],
)
def test_moodles_worksheet_gets_scaled_grades_and_no_other_change(course, header, maximum, grade):
    (ana,) = hand_in(course, {moodle("Ana Simulada", 1): "A"}).taken
    sheet = worksheet(course, (1, "Ana Simulada", "a@example.edu"), header=header, maximum=maximum)
    expected = rows_of(sheet)
    expected[1][4] = grade
    assert fill(course, [standing(ana, 10, 5, late_share=0.1)], sheet) == (expected, [])
    assert (course.root / "out.csv").read_bytes().startswith(f"\ufeff{header}\n".encode())


def test_extra_credit_stops_at_the_maximum_and_a_real_zero_is_written(course):
    hand_in(course, {moodle("Ana", 1): "A", moodle("Eva", 2): "E"})
    sheet = worksheet(course, (1, "Ana", ""), (2, "Eva", ""))
    rows, _ = fill(course, [standing("ana", 12), standing("eva", 0)], sheet)
    assert [row[4] for row in rows[1:]] == ["10,00", "0,00"]


def test_each_student_without_a_grade_is_listed_with_the_reason(course):
    hand_in(course, {f"{name}.ipynb": name for name in ("ana", "eva", "max", "zoe")})
    sheet = worksheet(course, (1, "Ana", ""), (2, "Eva", ""), (3, "Leo", ""), (4, "Max", ""))
    write(sheet, "No".join(sheet.read_text().rsplit("Sí", 1)))
    unreadable = standing("eva", None, status=State.UNREADABLE)
    standings = [standing("ana", 5, None), unreadable, standing("max", 5), standing("zoe", 5)]
    rows, lines = fill(course, standings, sheet)
    assert rows == rows_of(sheet)
    reasons = ["grade q2", "unreadable", "no submission", "locked", "no row"]
    assert all(reason in line for reason, line in zip(reasons, lines, strict=True))


def test_namesakes_are_matched_by_number_or_not_at_all(course):
    hand_in(course, {"ana simulada.ipynb": "A"})
    sheet = worksheet(course, (1, "Ana Simulada", ""), (2, "Ana Simulada", ""))
    assert fill(course, [standing("ana simulada", 5)], sheet)[0] == rows_of(sheet)
    first, second = hand_in(course, {moodle("Ana Simulada", n): str(n) for n in (1, 2)}).taken
    rows, _ = fill(course, [standing(second, 2), standing(first, 1)], sheet)
    assert [row[4] for row in rows[1:]] == ["1,00", "2,00"]


@pytest.mark.parametrize("title", ["HW1", "Tarea 3: Gradient Descent"])
def test_canvas_gets_the_assignments_column_filled(course, tmp_path, title):
    names = ["simuladaana_11_1_t.ipynb", "simuladaana_12_2_t.ipynb", "ficticiaeva_13_3_t.ipynb"]
    eva, first, second = hand_in(course, {name: name for name in names}).taken
    sheet = write(tmp_path / "canvas.csv", CANVAS.format(title))
    expected = rows_of(sheet, ";")
    expected[3][6], expected[4][6] = "50,00", "12,50"
    rows, lines = fill(
        course, [standing(first, 10), standing(second, 2.5), standing(eva, 1)], sheet, ";"
    )
    assert rows == expected
    assert ["excused" in line for line in lines] == [True]


def test_canvas_without_points_possible_gets_the_points_and_a_remark(course, tmp_path):
    hand_in(course, {"ana_11_1_t.ipynb": "A"})
    sheet = write(tmp_path / "canvas.csv", "Student,ID,Section,Essay (8)\nAna,11,A,\n")
    rows, (remark,) = fill(course, [standing("ana", 7.5)], sheet)
    assert rows[1] == ["Ana", "11", "A", "7.50"]
    assert "not scaled" in remark


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CANVAS.format("Essay"), r"which column.*Essay \(8\)"),
        ("name,grade\nAna,\n", "neither a Moodle"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Ana,,Good\n", "by points"),
        ('Identifier,Full name,Grade,Maximum grade\nParticipant 1,Ana,,"1,000"\n', "'1,000'"),
    ],
)
def test_a_worksheet_that_cannot_be_filled_is_refused(course, tmp_path, content, cause):
    hand_in(course, {"ana.ipynb": "A"})
    with pytest.raises(UsageError, match=cause):
        fill(course, [standing("ana", 5)], write(tmp_path / "sheet.csv", content))
    assert not (course.root / "out.csv").exists()
