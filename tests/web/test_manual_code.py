"""Code that a person grades is shown as code, with all that it gave."""

import io

import pytest
from openpyxl import load_workbook

from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes, cell
from residuo.course.notebooks import notebook
from tests.solved.homework import course_with
from tests.teacher import Teacher
from tests.web.site import upload

TASK = "import matplotlib.pyplot as plt\nv = [3, 1, 4]\n---\n:## Explore the values\n---\n"


@pytest.mark.slow
def test_the_page_and_the_workbook_show_each_cell_with_its_outputs(tmp_path, launcher, open_site):
    course = course_with(tmp_path / "course", f"{TASK}# exercise: look manual\nplt.hist(v);")
    browsing = open_site(Teacher(course, launcher)).teacher
    work = notebook(load_assignment(course, "hw"), {"look": "# my *total*\nprint(sum(v) * 111)"})
    work["cells"].insert(-1, cell("code", "plt.plot(v);", "added"))
    browsing.post("/assignments/hw/handins", files=upload("ana.ipynb", as_bytes(work)))

    page = browsing.get("/assignments/hw/mark?exercise=look")
    assert page("#answer .code") == "# my *total* print(sum(v) * 111) plt.plot(v); 888"
    assert len(page.soup.select("#answer img")) == 1
    assert page(".model .code") == "plt.hist(v);"

    book = load_workbook(io.BytesIO(browsing.get("/assignments/hw/sheet").reply.data))
    sheet = book.active
    assert sheet["B2"].value.endswith("print(sum(v) * 111)\n\nplt.plot(v);\n\n→ 888")
    assert len(sheet._images) == 1
    sheet["F2"] = 1
    book.save(filled := io.BytesIO())
    page = browsing.post("/assignments/hw/sheet", sheet=upload("hw.xlsx", filled.getvalue()))
    assert "One row was imported" in page("#tasks")
