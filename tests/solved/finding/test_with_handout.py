"""With a handout, what differs from it is the solution."""

import pytest

from residuo.errors import Faults
from tests.solved.finding.reading import START, exercise, found, solutions

MEAN = ":Compute the mean height.\n---\n"


@pytest.mark.parametrize(
    "blank",
    ["", "# Your code here", "mean = ...", "mean = None", "mean = 0", "mean = ___", "mean = "],
)
def test_a_filled_in_cell_is_an_exercise_that_keeps_its_starter(blank):
    notebook = found(f"{START}{MEAN}mean = trees.height.mean()", f"{START}{MEAN}{blank}")
    cell = exercise(notebook, "q1")
    assert (cell.source, cell.starter) == ("mean = trees.height.mean()", blank)
    assert cell.tag.any_name


def test_the_cells_that_were_added_under_one_task_are_one_exercise():
    notebook = found(f"{START}{MEAN}h = trees.height\n---\nh.mean()", f"{START}{MEAN}# Here")
    assert solutions(notebook) == {"q1": "h = trees.height\n\nh.mean()"}
    assert "height" not in notebook.handout.replace("mean height", "")


def test_a_handout_may_have_no_cell_to_answer_in():
    tasks = ":Count the trees.", ":Show the tallest."
    solved = f"{START}{tasks[0]}\n---\nlen(trees)\n---\n{tasks[1]}\n---\ntrees.height.max()"
    notebook = found(solved, START + "\n---\n".join(tasks))
    assert solutions(notebook) == {"q1": "len(trees)", "q2": "trees.height.max()"}


def test_tasks_may_stand_in_comments_that_the_solution_drops():
    handout = f"{START}# TODO: Count the trees\n---\n# TODO: Show the tallest"
    notebook = found(f"{START}len(trees)\n---\ntrees.height.max()", handout)
    assert solutions(notebook) == {"q1": "len(trees)", "q2": "trees.height.max()"}
    assert notebook.task(exercise(notebook, "q2")).endswith("Show the tallest")


@pytest.mark.parametrize(
    ("given", "mended"),
    [
        ("d = pd.read_csv('https://example.org/a/b/c/d.csv')", "d = pd.read_csv('d.csv')"),
        ("# trees.plot()", "trees.plot()"),
        ("d = pd.read_csv('d.csv')", "d = pd.read_csv('d.csv')\nd.head()"),
        ("trees.corr()", "trees.corr(numeric_only=True)"),
        ("!wget example.org/d.csv\nd = trees.copy()", "d = trees.copy()"),
        ("a = trees.age\nb = a * 2", "a = trees.age\n---\nb = a * 2"),
    ],
)
def test_a_given_cell_that_was_mended_is_no_exercise(given, mended):
    notebook = found(f"{START}{mended}\n---\n{MEAN}1 + 1", f"{START}{given}\n---\n{MEAN}")
    assert solutions(notebook) == {"q1": "1 + 1"}
    assert mended.replace("---\n", "") in notebook.handout


def test_starter_code_gets_the_path_that_was_mended():
    handout = f"{MEAN}d = pd.read_csv('https://example.org/d.csv')\nmean = ..."
    notebook = found(f"{MEAN}d = pd.read_csv('d.csv', skiprows=1)\nmean = d.mean()", handout)
    assert exercise(notebook, "q1").starter == "d = pd.read_csv('d.csv')\nmean = ..."


def test_loading_that_the_handout_leaves_to_students_is_an_exercise():
    blank = "import pandas as pd\n# Load the trees"
    notebook = found(f"{blank}\ntrees = pd.read_csv('trees.csv')", blank)
    assert notebook.handout == exercise(notebook, "q1").starter == blank


def test_a_cell_that_was_added_under_given_code_is_no_exercise():
    cells = ":Load them.\n---\nd = pd.read_csv('d.csv')\n---\n{}:Count them.\n---\n{}\n---\n:Bye."
    notebook = found(cells.format("d.shape\n---\n", "len(d)"), cells.format("", ""))
    assert solutions(notebook) == {"q1": "len(d)"}


def test_a_mistake_that_students_are_to_fix_is_an_exercise():
    task = f"{START}:Fix the mistake.\n---\n"
    notebook = found(f"{task}trees.age.sum() / len(trees)", f"{task}trees.age.sum() * len(trees)")
    assert "/" not in notebook.handout


def test_students_get_the_handouts_own_texts_and_comments():
    solved = f"{START}trees.head()  # oaks are tallest\n---\n:Find the mean, 12.\n---\n1 + 1"
    handout = f"{START}trees.head()\n---\n:Welcome.\n---\n{MEAN}"
    assert found(solved, handout).handout.endswith("head()\nWelcome.\nCompute the mean height.")


@pytest.mark.parametrize(
    ("blank", "filled"),
    [
        (":Why?\n---\n:*Your answer here*", ":Why?\n---\n:Oaks are old."),
        (":Why?\n---\n:__A:__", ":Why?\n---\n:__A:__ Oaks are old."),
        (":Explain the gap.", ":Explain the gap.\n---\n:Oaks are old."),
        (":Explain the gap.", ":Explain the gap.\n\nOaks are old."),
        (":Comenta.\n\n**Respuesta:**", ":Comenta.\n\n**Respuesta:** Oaks are old."),
        (":Why?\n---\n# Your answer", ":Why?\n---\n# Oaks are old."),
    ],
)
def test_a_text_that_answers_is_an_exercise_for_a_person(blank, filled):
    notebook = found(START + filled, START + blank)
    cell = exercise(notebook, "q1")
    assert "Oaks are old." in cell.source
    assert cell.kind == "markdown" or cell.tag.manual
    assert "Oaks" not in notebook.handout


@pytest.mark.parametrize(
    ("blank", "filled"),
    [
        (":How many?\n---\n", ":How many?\n---\nlen(trees)\n---\n:There are nine."),
        (":How many?\n---\n", ":How many?\n---\n:There are nine.\n---\nlen(trees)"),
        (":Count.\n---\n:**Answer:**\n---\n", ":Count.\n---\n:**Answer:**\n---\nlen(trees)"),
        (":Your name here\n---\n:Count.\n---\n", ":Your name here\n---\n:Count.\n---\nlen(trees)"),
    ],
)
def test_students_owe_no_text_where_code_answers_the_task(blank, filled):
    notebook = found(START + filled, START + blank)
    assert solutions(notebook) == {"q1": "len(trees)"}
    assert "nine" not in notebook.handout


def test_remarks_and_code_that_nothing_asks_for_are_left_out():
    solved = f"{START}trees.age.max()\n---\n{MEAN}1 + 1\n---\n:That is two."
    notebook = found(solved, f"{START}{MEAN}")
    assert solutions(notebook) == {"q1": "1 + 1"}
    assert "max" not in notebook.handout
    assert "two" not in notebook.handout


def test_a_task_that_only_prepares_joins_the_next_and_keeps_its_place():
    tasks = ":Create a model.\n---\n{}\n---\n:Fit it.\n---\n{}"
    solved = tasks.format("from sklearn.svm import SVR\nm = SVR()", "m.fit(trees, trees.age)")
    notebook = found(START + solved, START + tasks.format("# a", "# b"))
    assert list(solutions(notebook)) == ["q1"]
    assert [(b.part_of, b.exercise, b.source) for b in notebook.blocks[-3:]] == [
        ("q1", None, "# a"),
        (None, None, "Fit it."),
        (None, "q1", "# b"),
    ]


def test_tags_are_kept_and_the_rest_is_found():
    tasks = f"{START}{MEAN}{{}}\n---\n:Count them (3 points).\n---\n{{}}"
    notebook = found(
        tasks.format("# exercise: q1\nm = 2", "len(trees)"), tasks.format("m = ...", "")
    )
    assert exercise(notebook, "q1").starter == "m = ..."
    assert not exercise(notebook, "q1").tag.any_name
    assert exercise(notebook, "q2").tag.points == 3


def test_a_handout_that_is_the_solved_notebook_is_refused():
    with pytest.raises(Faults, match="does not differ from the handout"):
        found(f"{START}{MEAN}1 + 1", f"{START}{MEAN}1 + 1")
