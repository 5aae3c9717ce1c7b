import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import Collection, PathCollection
from matplotlib.figure import Figure

from residuo.sandbox.inside.panels import project
from tests.drawing import drawn, recorded


@pytest.mark.parametrize(
    ("draw", "intercept", "slope"),
    [
        (lambda axes: axes.plot([150, 190], [35, 55]), -40, 0.5),
        (lambda axes: axes.axline((0, -40), slope=0.5), -40, 0.5),
        (lambda axes: axes.axline((150, 35), (190, 55)), -40, 0.5),
        (lambda axes: axes.axhline(45), 45, 0),
    ],
    ids=["plot", "axline-by-slope", "axline-by-points", "axhline"],
)
def test_a_line_crosses_in_data_coordinates_however_it_was_drawn(draw, intercept, slope):
    axes = Figure().add_subplot()
    axes.scatter([150, 170, 190], [30, 50, 52])
    draw(axes)
    [(x, y)] = (line.T for line in project(axes).lines)
    assert np.ptp(x) >= 40
    assert y == pytest.approx(intercept + slope * x)


@pytest.mark.parametrize(
    ("code", "rows", "columns"),
    [
        ("sns.heatmap(table)", "ab", "xyz"),
        ("plt.imshow(table); plt.xticks([2, 1, 0], [*'zyx'])", "", "xyz"),
        ("plt.imshow(table, origin='lower'); plt.yticks([0, 1], [*'ab'])", "ab", ""),
        ("plt.imshow(table, extent=(0, 3, 0, 2)); plt.yticks([0.5, 1.5], [*'ba'])", "ab", ""),
        ("plt.matshow(table); plt.gca().set_xticklabels(['', *'xyz'])", "", "xyz"),
        ("plt.pcolor(table); plt.xticks([0, 1, 2], [*'xyz'])", "", ""),
    ],
)
def test_a_heat_map_knows_the_tick_beside_each_row_and_column(code, rows, columns):
    table = pd.DataFrame([[1, 2, 3], [4, 5, 6]], index=[*"ab"], columns=[*"xyz"])
    [panel] = drawn(code, table=table)
    assert ("".join(panel.row_names), "".join(panel.column_names)) == (rows, columns)


@pytest.mark.parametrize(
    ("data", "sizes"),
    [
        ("[1, 2, 3]", [3]),
        ("[[1, 2, 3], [4, 5]]", [3, 2]),
        ("np.eye(5, 2)", [5, 5]),
        ("pd.DataFrame(np.eye(5, 2))", [5, 5]),
        ("pd.Series([[1, 2, 3], [4, 5]])", [3, 2]),
        ("{'a': [1, 2, 3], 'b': [4, 5]}.values()", [3, 2]),
    ],
)
def test_the_values_of_each_box_are_kept(data, sizes):
    [panel] = drawn(f"plt.boxplot({data})")
    assert [len(sample) for sample in panel.samples] == sizes


def test_axes_that_cannot_be_read_are_reported_and_cost_no_other(monkeypatch):
    monkeypatch.delattr(Collection, "get_offsets")
    figures = recorded(
        "_, (a, b) = plt.subplots(2); a.plot([1, 3, 2]); b.add_artist(dots)",
        dots=PathCollection([]),
    )
    assert figures.lost
    assert len(figures.panels) == 1
