import base64
import io

import pytest
from openpyxl import load_workbook

from tests.libreoffice.write_files import SAVED, submit_essays
from tests.pages.simulated import png
from tests.projects.simulated import code, displayed, notebook_of, printed
from tests.quiz import ON_TIME, submit
from tests.simulated import write
from tests.web.site import MARK, QUIZ, Refused, upload
from tests.web.test_marking import essays, opened
from tests.web.test_projects import FINAL, make_project

SHEET = f"{QUIZ}/sheet"
ITEMS, SCORE, COMMENT = 4, 5, 6


def workbook(visitor):
    """With its rows by the answer's first word."""
    book = load_workbook(io.BytesIO(visitor.get(SHEET).reply.data))
    return book, {row[1].value.split()[0]: row for row in list(book.active.rows)[1:]}


def returned(visitor, book, **fields):
    book.save(content := io.BytesIO())
    return visitor.post(SHEET, sheet=upload("back.xlsx", content.getvalue()), **fields)("#tasks")


def test_scores_items_and_comments_come_back_signed(site, graded):
    book, rows = workbook(site.teacher)
    assert "Simulated" not in str([*book.active.values]) and rows["The"][2].value == 2
    assert "1. (+2) Counts degrees of freedom" in str([*book.worksheets[1].values])
    rows["Ana:"][ITEMS].value, rows["Ana:"][COMMENT].value = "1, 2", "Two\nlines."
    rows["The"][SCORE].value = "2,5"
    for _ in "first", "again":
        assert "2 rows were imported" in returned(site.teacher, book, author="Tess")
    assert essays(graded) == {"ana": "3.5", "bea": "2.5", "cai": "2.5", "eva": "0"}
    assert opened(site.teacher, "ana")(".giving ol").count("Tess (xlsx)") == 1
    assert "Two<br>\nlines." in graded.page("ana")
    rows["The"][SCORE].value = 1
    returned(site.teacher, book, author="Tess")
    assert essays(graded)["bea"] == "1"


def test_each_doubtful_row_is_refused_with_its_cause(site, graded):
    book, rows = workbook(site.teacher)
    rows["Ana:"][SCORE].value, rows["The"][SCORE].value, rows["No"][SCORE].value = 4, 4, 4
    submit(graded.course, "ana", at=ON_TIME, why="Rewritten.")
    graded("grade", "quiz")
    graded("score", "quiz", "dan", "why", "1")
    told = returned(site.teacher, book)
    assert "have changed since" in told and "teacher has given it 1" in told
    assert essays(graded) == {"bea": "4", "cai": "4", "dan": "1", "eva": "0"}


@pytest.mark.parametrize(("column", "value"), [(SCORE, 5), (SCORE, "ok"), (ITEMS, "1 3"), (7, "x")])
def test_a_bad_cell_gives_no_mark(site, graded, column, value):
    book, rows = workbook(site.teacher)
    rows["Ana:"][COMMENT].value, rows["Ana:"][column].value = "Noted.", value
    assert f"back.xlsx, row {rows['Ana:'][0].row}: " in returned(site.teacher, book)
    assert "ana" not in essays(graded)


def test_numbers_mean_the_items_that_the_workbook_showed(site, graded):
    book, rows = workbook(site.teacher)
    site.teacher.get(MARK).submit("/rubric", **{"place-2": "1"})
    rows["Ana:"][ITEMS].value = 1
    returned(site.teacher, book)
    assert essays(graded)["ana"] == "2"


def test_an_answer_stays_text_and_keeps_its_picture(site, graded):
    broken = base64.b64encode(b"no picture").decode()
    pictures = "".join(f" ![](data:image/png;base64,{data})" for data in (png(), broken))
    submit(graded.course, "flo", at=ON_TIME, why=f"=1+1 \x07{pictures}")
    graded("grade", "quiz")
    book, rows = workbook(site.teacher)
    assert rows["=1+1"][1].data_type == "s" and len(book.active._images) == 1


def test_another_file_is_refused(site):
    with pytest.raises(Refused, match="lacks the columns"):
        site.teacher.post(SHEET, sheet=upload("list.csv", "name,score\nAna,3\n"))


def test_a_sheet_that_was_sorted_without_its_codes_gives_no_mark(site, graded):
    book, rows = workbook(site.teacher)
    rows["Ana:"][-1].value, rows["No"][-1].value = rows["No"][-1].value, rows["Ana:"][-1].value
    rows["Ana:"][SCORE].value, rows["No"][SCORE].value = 4, 0
    assert returned(site.teacher, book).count("belongs to another answer") == 2
    assert essays(graded) == {"eva": "0"}


def test_odd_answers_make_a_readable_workbook_and_come_back_from_libreoffice(site, graded):
    submit_essays(graded.course)
    graded("grade", "quiz")
    book, rows = workbook(site.teacher)
    assert rows["Long"][1].value.endswith("The site has the rest.]")
    assert "longer than its row" in rows["Long"][0].value
    assert book.active.row_dimensions[rows["Long"][0].row].height == 409
    for file in "answers.xlsx", "answers.csv":
        page = site.teacher.post(SHEET, sheet=upload(file, (SAVED / file).read_bytes()))
        assert "2 rows were imported" in page("#tasks")
    assert essays(graded) == {"eva": "0", "flo": "2.5", "gil": "2.5"}


@pytest.mark.slow
def test_a_deleted_column_of_comments_erases_none(site, graded):
    graded("score", "quiz", "ana", "why", "auto", "--comment", "Look again.")
    book, rows = workbook(site.teacher)
    rows["Ana:"][SCORE].value = 3
    book.active.delete_cols(COMMENT + 1)
    returned(site.teacher, book)
    assert essays(graded)["ana"] == "3" and "Look again." in graded.page("ana")


@pytest.mark.slow
def test_a_project_has_no_workbook_and_takes_scores_from_a_file(site, graded):
    make_project(site)
    half = "\ud83d"  # of an emoji, which no page and no file can hold
    saved = printed(half), displayed(half, text_html=f"<table><tr><td>{half}</td></tr></table>")
    notebook = notebook_of(code(f"print('\\ud83d')  # {half}", *saved))
    site.teacher.post(f"{FINAL}/handins", files=upload("ana.ipynb", notebook))
    assert site.teacher.get(f"{FINAL}/mark?exercise=project").status == 200
    assert "in a spreadsheet" not in site.teacher.get(FINAL)()
    assert "does not fit in a spreadsheet" in site.teacher.get(f"{FINAL}/sheet")()
    scores = write(graded.home / "mine.csv", "student,exercise,score\nana,project,17\n")
    graded("score", "final", "--from", scores, status=0)
    assert graded.grades(assignment="final")["ana"] == 17
