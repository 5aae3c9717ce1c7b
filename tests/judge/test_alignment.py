"""Finding each exercise's cells in a notebook that grew from the teacher's own handout."""

import random
import time

import pytest

from residuo.authoring.exercises import Exercise, Kind
from residuo.course.assignment import Assignment
from residuo.course.handout import Block
from residuo.course.loader import CourseCode
from residuo.judge.layout import Layout
from residuo.judge.other_homework import OtherHomework
from residuo.judge.reading import SubmittedCell
from residuo.judge.results import Cell
from residuo.judge.submitted_notebook import SubmittedNotebook
from residuo.judge.writings import writings

# A cell that starts with ":" is text.
TITLE = ":# The penguins of Palmer Station\nAnswer each question below, and show your work."
LOAD = "import pandas as pd\ndf = pd.read_csv('penguins.csv')"
COUNT = ":## 1. How many birds of each species were measured?"
MASS = ":## 2. Summarise the body mass of the heaviest species."
WHY = ":## 3. Explain why the median may suit these data better."
BAR = "# Draw a bar chart of the number of birds on each island, using pandas"
PIE = "# Draw a pie chart of the number of birds on each island, using pyplot"
HANDOUT = [
    (TITLE, None),
    (LOAD, None),
    ("df.describe()", None),
    (COUNT, None),
    ("", "count"),
    (MASS, None),
    ("", "mass"),
    (WHY, None),
    (":**Answer:**", "why"),
    (BAR, "bar"),
    (PIE, "pie"),
]
TOP = [TITLE, LOAD, "df.describe()"]
CHARTS = [f"{BAR}\nbar()", f"{PIE}\npie()"]
SOLVED = [*TOP, COUNT, "count()", MASS, "mass()", WHY, *CHARTS]
EXPECTED = {"count": ["count()"], "mass": ["mass()"], "bar": ["bar()"], "pie": ["pie()"]}


def kind_and_source(text):
    return ("markdown", text[1:]) if text.startswith(":") else ("code", text)


@pytest.fixture(scope="module")
def layout(tmp_path_factory):
    kinds = {id: Kind.WRITTEN if id == "why" else Kind.RESULT for _, id in HANDOUT if id}
    assignment = Assignment(
        name="penguins",
        place="penguins.ipynb",
        language="en",
        every_block=tuple(Block(*kind_and_source(text), exercise=id) for text, id in HANDOUT),
        exercises=tuple(Exercise(kind, id, 1, stub="# Code") for id, kind in kinds.items()),
        files={},
        seed=0,
        code=CourseCode(tmp_path_factory.mktemp("course")),
    )
    return Layout(assignment)


def submitted(layout, texts):
    return SubmittedNotebook([SubmittedCell(*kind_and_source(text)) for text in texts], [layout])


def answers(layout, texts):
    """By exercise, the last line of each of its cells."""
    notebook = submitted(layout, texts)
    found = {id: notebook.cells_near(id) for id in EXPECTED}
    return {
        id: None if near is None else [notebook.code[at].split("\n")[-1] for at in sorted(near)]
        for id, near in found.items()
    }


def test_the_untouched_handout_has_every_answer_blank(layout):
    assert answers(layout, [text for text, _ in HANDOUT]) == {id: [] for id in EXPECTED}


@pytest.mark.parametrize(
    "texts",
    [
        SOLVED,
        [*TOP, MASS, "mass()", *CHARTS, COUNT, "count()"],
        [*TOP, "#1\ncount()", ":Question 2", "mass()", *CHARTS],
        [*TOP, COUNT, "", MASS, "mass()", *CHARTS, COUNT, "count()"],
        [*SOLVED[:-2], "# Bar chart of the birds on each island with pandas\nbar()", CHARTS[1]],
        [*TOP, COUNT, ":count = df.species.value_counts() # quoted", *SOLVED[4:]],
    ],
    ids=["in order", "moved", "numbers only", "repeated", "reworded", "code quoted in text"],
)
def test_each_answer_is_found(layout, texts):
    assert answers(layout, texts) == EXPECTED


def test_added_cells_belong_to_the_task_above_them(layout):
    rng = random.Random(0)
    for _ in range(20):
        texts, expected = SOLVED[:3], {}
        for start, id in zip([COUNT, MASS, BAR, PIE], EXPECTED, strict=True):
            expected[id] = [f"{id}({step})" for step in range(rng.randrange(4))]
            texts.append(start)
            for code in expected[id]:
                texts += [":Next I look at the birds again."] * rng.randrange(2) + [code]
        assert answers(layout, texts) == expected


def test_one_cell_may_answer_several_tasks(layout):
    notebook = submitted(layout, [*SOLVED[:-2], "\n".join(CHARTS)])
    assert notebook.cells_near("bar") == notebook.cells_near("pie") == {4}
    assert (notebook.sharing("bar"), notebook.sharing("mass")) == (["pie"], [])


def test_a_task_whose_text_is_gone_shares_the_cells_between_its_neighbours(layout):
    found = answers(layout, [text for text in SOLVED if text != MASS])
    assert found["count"] == found["mass"] == ["count()", "mass()"]


def test_a_task_that_is_gone_with_nothing_in_its_place_cannot_be_told(layout):
    assert answers(layout, [*TOP, COUNT, *CHARTS])["mass"] is None


def test_an_answer_may_be_the_same_as_a_given_cell(layout):
    notebook = submitted(layout, [*TOP, COUNT, MASS, "df.describe()", *CHARTS])
    assert notebook.cells_near("mass") == {2} and notebook.own_cells == {2, 3, 4}


def test_imports_are_an_answer_only_where_there_is_no_other(layout):
    found = answers(layout, [*TOP, COUNT, "import scipy", MASS, "import math", "mass()", *CHARTS])
    assert (found["count"], found["mass"]) == (["import scipy"], ["mass()"])


def test_code_in_a_text_cell_is_run_where_there_is_no_other(layout):
    texts = [*TOP, COUNT, ":df.species.value_counts()", *SOLVED[5:]]
    assert answers(layout, texts)["count"] == ["df.species.value_counts()"]


def test_another_homework_has_no_places_and_goes_to_a_person(layout, monkeypatch):
    monkeypatch.setattr(OtherHomework, "_others", {})
    other = [":# Tides\n## 1. Load the heights", "import pandas as pd", "tides()"]
    assert set(answers(layout, other).values()) == {None}
    homework = OtherHomework(None, layout.assignment)
    assert homework.suspicion(submitted(layout, other), [])
    assert not homework.suspicion(submitted(layout, SOLVED), [])


@pytest.mark.parametrize(
    ("below", "text"),
    [
        ([":**Answer:**\nIt resists outliers."], "It resists outliers."),
        ([":It resists outliers."], "It resists outliers."),
        (["# It resists outliers."], "# It resists outliers."),
        ([":**Answer:**"], ""),
    ],
)
def test_a_written_answer_is_found_below_its_question(layout, below, text):
    cells = submitted(layout, [*SOLVED[:-2], *below, *CHARTS]).submitted
    ran = [Cell(cell.kind, cell.source) for cell in cells]
    assert writings(layout, cells, ran)["why"].text == text


def test_a_notebook_of_the_greatest_size_is_read_quickly(layout):
    started = time.process_time()
    assert len(answers(layout, SOLVED * 200)["pie"]) >= 1
    assert time.process_time() - started < 3
