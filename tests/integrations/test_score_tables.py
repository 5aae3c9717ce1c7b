import csv
import io
from pathlib import Path

import openpyxl
import pytest

from residuo.integrations.score_tables import assignment_rows, table_file
from residuo.judge.results import State
from tests.simulated import student_grade


def text(*student_grades):
    return table_file(Path("out.csv"), assignment_rows(student_grades)).decode("utf-8-sig")


def test_scores_that_wait_are_empty_and_never_zero():
    assert text(
        student_grade("ana", 10, 5, late_share=0.1),
        student_grade("s9", name="Noa Simulada"),
        student_grade("eva", 0, None),
        student_grade("leo", None, None, state=State.UNREADABLE),
    ).splitlines() == [
        "student,name,status,q1,q2,points,late_penalty,score,max_score,waiting",
        "ana,ana,graded,10,5,15,1.5,13.5,20,",
        "eva,eva,graded,0,,0,0,,20,q2",
        "leo,leo,unreadable,,,,,,20,q1 q2",
        "s9,Noa Simulada,not_submitted,,,,,,,",
    ]


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1+1", "@SUM(1)", "\t=1", "Ana;=1+1", 'a;"=1', "a\n=1"]
)
def test_a_name_never_becomes_a_formula_whatever_a_spreadsheet_splits_on(name):
    written = text(student_grade("ana", 7.5, name=name))
    for delimiter in ",;\t":
        cells = [
            cell for row in csv.reader(io.StringIO(written), delimiter=delimiter) for cell in row
        ]
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)
    book = table_file(Path("out.XLSX"), assignment_rows([student_grade("ana", 7.5, name=name)]))
    sheet = openpyxl.load_workbook(io.BytesIO(book)).active
    assert (sheet["B2"].value, sheet["B2"].data_type, sheet["D2"].value) == (name, "s", 7.5)


def test_a_cell_with_a_semicolon_is_quoted():
    assert ',"Ana; Eva",' in text(student_grade("ana", 1, name="Ana; Eva"))
