import numpy as np
from datasets.points import POINTS

from reference import toy
from residuo.authoring import Wrong, choice, function, plot, same_points, variable, written


def given():
    return {"x": np.array([1.0, 2.0, 4.0]), "y": np.array([3.0, 1.0, 5.0]), "file": POINTS}


squares = function("squares", toy.squares, points=2)
spread = function("spread", toy.spread, points=2, by_part=True)
table = variable("table", "table", toy.load, points=1, given=given)
scatter = plot("scatter", toy.scatter, points=1, given=given)
trend = choice("trend", "trend", toy.trend, options=("up", "down"), points=1)
reason = written("reason", points=2, en="It rises, though not steadily.")
doubt = written("doubt", points=1, en="Three points prove little.")


@squares.inputs
@spread.inputs
def vectors(rng):
    yield given()["x"]
    yield rng.normal(3, 2, size=20)


@squares.mistake("not-squared", credit=0.25, en="You added the values without squaring them.")
def plain_sum(v):
    return np.sum(v)


@scatter.check
def shows_the_data(panels, x, y):
    if not any(same_points(xy, x, y) for panel in panels for xy in panel.points):
        raise Wrong(en="No scatter plot shows `y` against `x`.")
