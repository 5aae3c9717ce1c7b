"""A plotly chart is read as the matplotlib figure of the same data would be."""

import numpy as np
import pandas as pd
import pytest

from residuo.authoring.drawn.likeness import shows_as
from residuo.compare.problems import Problem
from residuo.sandbox.inside.plotly_charts import show
from tests.drawing import drawn, recorded

pytestmark = pytest.mark.slow

rng = np.random.default_rng(0)
t = pd.DataFrame({"x": rng.normal(5, 2, 60), "g": [*"aaabbc"] * 10, "z": rng.normal(size=60)})
t = t.assign(y=t.x + t.z, day=pd.date_range("2025-01-01", periods=60))
SAME = {
    "px.scatter(t, x='x', y='y', color='g')": "sns.scatterplot(t, x='x', y='y', hue='g')",
    "px.scatter(t, x='x', y='y', trendline='ols')": "sns.regplot(t, x='x', y='y', ci=None)",
    "px.scatter(t, x='x', y='y', facet_col='g')": "sns.relplot(t, x='x', y='y', col='g')",
    "px.line(t, x='day', y=['x', 'y'])": "t.plot(x='day', y=['x', 'y'])",
    "go.Figure(go.Scatter(x=t.day.astype(str), y=t.y))": "plt.plot(t.day, t.y)",
    "px.bar(t, y='g', x='x')": "t.groupby('g').x.sum().plot.bar()",
    "px.histogram(t, x='g')": "t.g.value_counts().plot.bar()",
    "px.histogram(t, x='g', y='x', histfunc='avg')": "t.groupby('g').x.mean().plot.bar()",
    "px.histogram(t, x='x', color='g')": "t.hist('x', by='g')",
    "px.box(t, y='g', x='x')": "t.boxplot('x', by='g')",
    "go.Figure([go.Box(y=t.x, name='x'), go.Box(y=t.y, name='y')])": "t.boxplot(['y', 'x'])",
    "px.violin(t, x='g', y='x')": "sns.violinplot(t, x='g', y='x')",
    "px.pie(t, names='g')": "t.g.value_counts().plot.pie()",
    "px.imshow(t[[*'xyz']].corr())": "sns.heatmap(t[[*'zyx']].corr())",
    "px.density_heatmap(t, x='x', y='y')": "plt.hexbin(t.x, t.y, gridsize=5)",
}


@pytest.fixture(scope="module")
def plotly():
    px, go = pytest.importorskip("plotly.express"), pytest.importorskip("plotly.graph_objects")
    return {"px": px, "go": go, "show": show}


@pytest.mark.parametrize("chart", SAME)
def test_either_library_may_answer_for_the_other(plotly, chart):
    redrawn, figure = drawn(f"show({chart})", t=t, **plotly), drawn(SAME[chart], t=t)
    shows_as(redrawn, figure)
    shows_as(figure, redrawn)
    with pytest.raises(Problem):
        shows_as(drawn(f"show({chart})", t=t[:26], **plotly), figure)


def test_a_chart_that_cannot_be_redrawn_is_noted_as_lost(plotly):
    assert recorded("show(go.Figure(go.Scatter3d(x=[1], y=[2], z=[3])))", **plotly).lost
