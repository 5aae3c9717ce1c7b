"""Each figure answers one exercise, even where several plots show the same data."""

import json

import pytest

from residuo.course.cells import cell
from residuo.release.verify.proof import prove
from tests.courses import bare_notebook, by_id, said
from tests.solved.homework import Homework, course_with

SETUP = """\
import matplotlib.pyplot as plt
import numpy as np

height = np.array([150.0, 161, 168, 172, 180, 191, 158])
weight = np.array([52.0, 60, 71, 66, 83, 88, 49])
"""
HISTOGRAM = "plt.hist(weight, bins=3)"
SCATTER = "plt.scatter(height, weight)"
FITTED = f"{SCATTER}\nplt.plot(height, np.polyval(np.polyfit(height, weight, 1), height))"
EXAMPLE = "plt.figure(figsize=(4, 3))\nplt.hist(weight, bins=2, color='grey')\nplt.title('Example')"
SOLUTIONS = {"few": HISTOGRAM, "many": "plt.hist(weight, bins=6)", "dots": SCATTER, "fit": FITTED}
TEXT = f":# Plots\n---\n{SETUP}---\n{EXAMPLE}\n" + "".join(
    f"---\n:## Draw {id}\n---\n# exercise: {id}\n{code}\n" for id, code in SOLUTIONS.items()
)


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    return Homework(course_with(tmp_path_factory.mktemp("plots") / "course", TEXT), launcher)


def graded(homework, content):
    return by_id(homework.notebook_grader.grade(homework.launcher, content, pictures=False))


def scores(verdicts):
    return [verdict.score for verdict in verdicts.values()]


def without_ids(content):
    document = json.loads(content)
    for each in document["cells"]:
        del each["id"]
        each["metadata"] = {}
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("blank", "expected"),
    [((), [1, 1, 1, 1]), (("few", "dots"), [0, 1, 0, 1]), (("many", "fit"), [1, 0, 1, 0])],
)
@pytest.mark.parametrize("form", ["released", "without ids"])
def test_a_plot_left_blank_earns_nothing_from_another(homework, form, blank, expected):
    content = homework.work(**dict.fromkeys(blank, ""))
    content = without_ids(content) if form == "without ids" else content
    assert scores(graded(homework, content)) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([HISTOGRAM, HISTOGRAM, SCATTER, FITTED], [1, 1, 1, 1]),
        ([EXAMPLE, HISTOGRAM, FITTED], [1, 0, 0, 1]),
    ],
)
def test_in_a_bare_notebook_each_figure_counts_once(homework, cells, expected):
    assert scores(graded(homework, bare_notebook(SETUP, *cells))) == expected


def test_a_retouched_cell_of_the_handout_answers_nothing(homework):
    content = homework.work(few="", many="").replace(b"grey", b"green")
    assert scores(graded(homework, content)) == [0, 0, 1, 1]


def test_a_wrong_plot_is_not_saved_by_another_and_a_misplaced_one_is_reviewed(homework):
    both = f"{HISTOGRAM}\nplt.figure()\n{SCATTER}"
    verdicts = graded(homework, homework.work(few=both, many="plt.hist(weight[:5])", dots=""))
    assert scores(verdicts) == [1, 0, None, 1]
    assert "only some of the rows" in said(verdicts["many"].message)


@pytest.mark.parametrize(("offset", "score"), [(0, 0), (1, 1)])
def test_a_false_plot_is_mended_by_a_later_cell_but_not_by_an_earlier(homework, offset, score):
    document = json.loads(homework.work(dots="plt.scatter(height, np.sort(weight))"))
    place = [each["id"] for each in document["cells"]].index("dots-answer")
    document["cells"].insert(place + offset, cell("code", SCATTER, "extra"))
    assert graded(homework, json.dumps(document).encode())["dots"].score == score


def test_swapped_labels_cost_a_tenth_even_where_none_were_asked_for(homework):
    labels = "\nplt.xlabel('Masa corporal')\nplt.ylabel('Talla')"
    verdict = graded(homework, homework.work(dots=SCATTER + labels))["dots"]
    assert (verdict.score, verdict.mistake) == (0.9, "swapped-labels")


def test_a_plot_that_cannot_be_read_goes_to_review(homework):
    broken = f"dots = {SCATTER}\ndots.get_offsets = None"
    verdict = graded(homework, homework.work(dots=broken))["dots"]
    assert (verdict.score, [phrase.code for phrase in verdict.message]) == (None, ["figures-lost"])


@pytest.mark.slow
def test_a_plot_verifies_though_another_solution_draws_it_on_the_way(tmp_path, launcher):
    text = (
        f":# Plots\n---\n{SETUP}---\n:## Draw\n---\n# exercise: dots\n{SCATTER}\n"
        f"---\n:## Fit `slope`\n---\n# exercise: slope answer=slope\n{FITTED}\n"
        "slope = np.polyfit(height, weight, 1)[0]\n"
    )
    homework = Homework(course_with(tmp_path / "course", text), launcher)
    assert prove(homework.notebook_grader, launcher, jobs=1).faults == ()
    assert not by_id(homework.grade(dots=""))["dots"].score


@pytest.mark.slow
def test_two_plots_of_the_same_data_verify(homework):
    assert prove(homework.notebook_grader, homework.launcher, jobs=1).faults == ()
