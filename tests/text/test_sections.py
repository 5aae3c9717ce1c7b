import pytest

from residuo.errors import UsageError
from residuo.integrations.class_lists import read_roster
from residuo.store.people import Person
from residuo.text.sections import section_names
from tests.simulated import write


@pytest.mark.parametrize(
    ("cell", "inside", "outside"),
    [
        ("02", ["2", " 02 "], ["20", ""]),
        ("Lab 1, Lab 2, and Lecture", ["lab 1", "Lab 2", "Lecture"], ["Lab", "1"]),
        ("Lab B and Mon, Wed 10:00", ["Lab B", "Mon, Wed 10:00"], ["Mon, Wed 12:00"]),
        ("Paralelo Y y Taller", ["Paralelo Y", "Taller"], ["Paralelo"]),
        ("", [""], ["A"]),
    ],
)
def test_a_cell_may_name_several_sections(cell, inside, outside):
    student = Person(section=cell)
    assert [name for name in inside + outside if student.is_in([name])] == inside


def test_a_cell_is_listed_whole_unless_another_student_has_a_part_of_it():
    cells = ["Lab 10", "lab 2", "Lab 2", "Lab 2 and Lab 3", "Mon, Wed", "Lab 10 and Mon, Wed", ""]
    assert section_names(cells) == ["Lab 2", "Lab 3", "Lab 10", "Mon, Wed"]


@pytest.mark.parametrize(
    ("content", "sections"),
    [
        *(
            (f"id,{t}\ns1,A\ns2,N/A\n", ["A", ""])
            for t in ("Sección", "PARALELO", "N° de comisión")
        ),
        ("id,section\ns1,2.0\ns2,\n", ["2", ""]),
        ("id,Lecture section,Lab section\ns1,1,B\n", ["1; B"]),
        ("id,name,section\ns1,Ana,A\ns1,Ana,B\ns1,Ana,A\n", ["A; B"]),
        ("id,grupo,equipo\ns1,4101,Osos\n", ["4101"]),
        ("id,grupo\ns1,Osos\n", [""]),
        ('Student,ID,Section\n  Points Possible,,\n"Paz, Ana",7,A and B\n', ["A and B"]),
    ],
)
def test_a_class_list_gives_sections(tmp_path, content, sections):
    rows = read_roster(write(tmp_path / "list.csv", content))
    assert [row.section for row in rows.values()] == sections


def test_a_spreadsheets_error_is_no_section(tmp_path):
    with pytest.raises(UsageError, match="row 3: a spreadsheet turned a section into '#REF!'"):
        read_roster(write(tmp_path / "list.csv", "id,section\ns1,A\ns2,#REF!\n"))
