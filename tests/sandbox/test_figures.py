import numpy as np
import pytest
from matplotlib.figure import Figure

from residuo.sandbox.inside.panels import project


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
