"""No mix of drawings, however degenerate, makes a check of plots fail with an error."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from residuo.authoring import (
    are_quantiles,
    columns_of,
    is_legible,
    qq_pairs,
    scatter_units,
    shows_box,
    shows_histogram,
    shows_matrix,
    shows_scatter,
    traces,
)
from residuo.authoring.drawn.axis_labels import LabelEvidence, is_labelled
from residuo.authoring.drawn.likeness import features, shows_as
from residuo.compare.problems import Problem
from tests.drawing import drawn

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

rng = np.random.default_rng(3)
X, Y = rng.normal(5, 2, (2, 24))
TABLE = pd.DataFrame({"x": X, "y": Y, "z": X * Y})
DATA = {
    "ordinary": (X, Y),
    "empty": (X[:0], Y[:0]),
    "single": (X[:1], Y[:1]),
    "constant": (np.ones(24), np.zeros(24)),
    "missing": (X, np.full(24, np.nan)),
    "infinite": (np.r_[X[:-2], np.inf, np.nan], np.r_[-np.inf, 1e300 * Y[1:]]),
}
DRAWINGS = [
    "plt.scatter(x, y, c=np.arange(len(x)) % 2)",
    "plt.plot(x, y, 'o-'); plt.plot(y)",
    "plt.bar([f'n{i}' for i in range(len(y[:5]))], y[:5])",
    "plt.hist(np.clip(x[np.isfinite(x + y)], -99, 99))",
    "plt.boxplot([x, y])",
    "plt.fill_between(np.sort(x), y)",
    "plt.vlines(x, 0, y)",
    "plt.imshow(np.outer(np.r_[1, x[:3]], np.r_[1, y[:3]])); plt.xticks([0], ['x'])",
]
LAYERS = "points", "lines", "bars", "shapes", "groups", "samples"


@pytest.fixture(scope="module")
def panels():
    """Each drawing of each kind of data, and some piled on one Axes."""
    single = [
        replace(panel, xlabel="weight", ylabel="height")
        for code, (x, y) in product(DRAWINGS, DATA.values())
        for panel in drawn(code, x=x, y=y)
    ]
    pairs = np.random.default_rng(4).choice(len(single), (25, 2))
    return single + [piled(single[one], single[other]) for one, other in pairs]


def piled(one, other):
    return replace(one, **{name: getattr(one, name) + getattr(other, name) for name in LAYERS})


def passes(panels, reference):
    with suppress(Problem):
        shows_as(panels, [reference])
        return True
    return False


def test_a_plot_is_found_among_any_others_and_is_otherwise_refused_with_a_reason(panels):
    chance = np.random.default_rng(5)
    references = [panel for panel in panels if features(panel)]
    assert len(references) > 30
    for reference in references:
        others = [panels[place] for place in chance.choice(len(panels), 4)]
        assert passes([*others, reference], reference)
        assert not passes([], reference)
        for other in others:
            passes([other], reference)


def test_the_helpers_of_checks_find_the_data_only_where_it_is(panels):
    columns = columns_of(TABLE)
    strange = columns_of(TABLE * np.pi + rng.normal(size=TABLE.shape))
    found = set()
    for panel in panels:
        assert not shows_matrix(panel, TABLE.corr())
        assert not shows_box(panel, strange)
        found |= {f for f in (shows_scatter, shows_histogram, shows_box) if f(panel, columns)}
        assert bool(scatter_units(panel, X, Y)) <= shows_scatter(panel, columns)
        assert all(np.isfinite(xy).all() for xy in traces(panel))
        for xy, z, values in qq_pairs(panel):
            assert not (is_legible(panel, xy) and are_quantiles(z, values, TABLE.z.to_numpy()))
    assert len(found) == 3


def test_labels_are_not_called_swapped_without_evidence(panels):
    evidence = LabelEvidence(
        references=[replace(panel, xlabel="", ylabel="") for panel in panels[::25]],
        solution="",
        handout="",
        given={"x": X},
        tables=lambda: [TABLE, None],
        either_way=lambda _: False,
    )
    assert all(is_labelled(panel) and not evidence.are_swapped(panel) for panel in panels)
