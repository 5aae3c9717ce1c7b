import base64
import io
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from PIL import Image

from residuo.sandbox.inside import pictures
from residuo.sandbox.inside.pictures import cropped, picture

X = np.linspace(1, 9, 30)
TABLE = pd.DataFrame({"x": X, "y": np.sin(X), "kind": list("abc") * 10})


def two_scales(figure):
    axes = figure.add_subplot(title="above", xlabel="across")
    axes.plot(X * 1e7, X + 1e6)
    axes.twiny().plot(X, X + 1e6)


def styled_ticks(figure):
    axes = figure.add_subplot(ylabel="up")
    axes.bar(["one", "two", "three"], [1, 2, 3])
    axes.set_xticks([0, 1, 2], ["a", "b", "c"], rotation=45, color="red")
    axes.get_xticklabels()[1].set_color("blue")
    axes.tick_params(labelsize=14)
    axes.grid(True)


def shared_panels(figure):
    figure.set_layout_engine("constrained")
    for axes in figure.subplots(2, 2, sharex=True).flat:
        axes.set_title("title")
        axes.loglog(X, X**3)


DRAWINGS = [
    two_scales,
    styled_ticks,
    shared_panels,
    lambda figure: sns.heatmap(TABLE[["x", "y"]].corr(), annot=True, ax=figure.add_subplot()),
    lambda figure: sns.boxplot(TABLE, x="kind", y="y", ax=figure.add_subplot()),
    lambda figure: figure.add_subplot().plot(pd.date_range("2026", periods=30), X),
    lambda figure: figure.add_subplot(projection="polar").plot(X, X),
    lambda figure: figure.add_subplot(projection="3d").scatter(X, X, X),
]


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(png))))


@pytest.mark.parametrize("draw", DRAWINGS)
def test_the_shortcuts_change_no_pixel_and_leave_the_figure_as_it_was(draw):
    quick, plain = Figure(), Figure()
    for figure in quick, plain:
        draw(figure)
        if layout := figure.get_layout_engine():
            layout.execute(figure)
            figure.set_layout_engine("none")
    wanted = cropped(plain)[..., :3]
    assert np.array_equal(pixels(picture(quick)), wanted)
    assert np.array_equal(cropped(quick)[..., :3], wanted)
    plt.close("all")


def test_a_layout_engine_places_the_panels_as_it_would_have():
    quick, plain = Figure(), Figure()
    shared_panels(quick)
    shared_panels(plain)
    picture(quick)
    plain.get_layout_engine().execute(plain)
    assert quick.get_layout_engine()
    assert [a.get_position().bounds for a in quick.axes] == [
        a.get_position().bounds for a in plain.axes
    ]


def is_a_drawing(png):
    height, width, _ = pixels(png).shape
    return height > 200 and width > 300 and pixels(png).std() > 10


@pytest.mark.parametrize("name", ["_get_ticklabel_bboxes", "_update_label_position"])
def test_a_figure_is_drawn_plainly_when_a_private_method_is_gone(monkeypatch, name):
    """As after a renaming: matplotlib's own code still works, and ours finds nothing."""

    def attribute(axis, wanted):
        if wanted == name and sys._getframe(1).f_globals is vars(pictures):
            raise AttributeError(wanted)
        return object.__getattribute__(axis, wanted)

    monkeypatch.setattr(Axis, "__getattribute__", attribute)
    figure = Figure()
    styled_ticks(figure)
    with pytest.raises(AttributeError):
        pictures._drawn_quickly(figure)
    assert is_a_drawing(picture(figure))


def test_a_figure_is_drawn_plainly_when_the_parts_of_a_tick_change(monkeypatch):
    monkeypatch.setattr(pictures, "TICK_PARTS", ("no_longer_there",))
    figure = Figure()
    two_scales(figure)
    assert is_a_drawing(picture(figure))


def test_a_broken_formula_does_not_cost_the_picture():
    figure = Figure()
    figure.add_subplot(title=r"$\oops$").plot(X, X)
    assert is_a_drawing(picture(figure))


def test_a_figure_that_cannot_be_drawn_gives_a_picture_of_its_error():
    figure = Figure()
    [line] = figure.add_subplot().plot(X, X)
    line.set_xdata([1, 2])
    assert pixels(picture(figure)).shape[0] < 100
    assert pixels(picture(figure)).min() < 100
