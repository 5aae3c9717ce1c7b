"""What becomes of a teacher's notebook, without running it."""

from residuo.course.solved.finding.tagging import tagged
from residuo.course.solved.notebook import read_solution
from tests.solved.homework import document

START = ":# Trees\n---\nimport pandas as pd\ntrees = pd.read_csv('trees.csv')\n---\n"


def found(solved, handout=None):
    """Each is a notebook's JSON, or its cells as `document` takes them."""
    solved, handout = (
        document(each) if isinstance(each, str) else each for each in (solved, handout)
    )
    return read_solution(tagged(solved, handout, "hw.ipynb"), "hw.ipynb", {})


def solutions(notebook):
    return {cell.tag.id: cell.source for cell in notebook.cells if cell.tag}


def exercise(notebook, id):
    return next(cell for cell in notebook.cells if cell.tag and cell.tag.id == id)
