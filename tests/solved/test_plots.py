"""A plot with no check is right when it shows the reference's data."""

import pytest

from residuo.authoring.drawn.likeness import shows_as
from residuo.compare.problems import Problem
from residuo.course.bench import open_bench

DATA = """\
import matplotlib.pyplot as plt, numpy as np, pandas as pd, seaborn as sns
rng = np.random.default_rng(0)
t = pd.DataFrame({"x": rng.normal(5, 2, 60), "g": [*"abc"] * 20, "z": rng.normal(size=60)})
t["y"] = 2 * t.x + rng.normal(size=60)
s = pd.Series(t.y.to_numpy(), pd.date_range("2025-01-01", periods=60))
means, line = t.groupby("g").y.mean(), np.polyfit(t.x, t.y, 1)
"""
# The reference, right drawings, and wrong ones with what they are told.
CASES = {
    "plt.scatter(t.x, t.y); plt.plot(t.x, np.polyval(line, t.x)); plt.axhline(3)": (
        ["sns.regplot(t, x='x', y='y', ci=None)"],
        {
            "plt.scatter(t.x, t.y)": "line",
            "sns.regplot(t, x='z', y='y', ci=None)": "line",
            "plt.scatter(t.y, t.x); plt.plot(np.polyval(line, t.x), t.x)": "swapped",
        },
    ),
    "sns.scatterplot(t, x='x', y='y', hue='g')": (
        ["for _, part in t.groupby('g'): plt.plot(part.x * 100, part.y, 'o')"],
        {"plt.scatter(t.x, t.y)": "groups", "plt.scatter(t.x[:50], t.y[:50])": "points"},
    ),
    "s.plot(); s.rolling(7).mean().plot()": (
        ["plt.plot(s.index, s); plt.plot(s.rolling(7).mean().dropna())"],
        {"s.plot(); s.rolling(5).mean().plot()": "line"},
    ),
    "means.plot.bar()": (
        ["sns.barplot(t, y='g', x='y', errorbar=None)", "means.sort_values().plot.barh()"],
        {"t.groupby('g').y.sum().plot.bar()": "bars", "plt.bar([*'bca'], means)": "bars"},
    ),
    "sns.histplot(t.y, kde=True)": (
        ["plt.hist(t.y, bins=5, density=True)"],
        {"plt.hist(t.x)": "histogram", "plt.hist(t.y[t.y > 6])": "histogram"},
    ),
    "sns.boxplot(t, x='g', y='y')": (["t.boxplot('y', by='g')"], {"plt.boxplot(t.y)": "box"}),
    "sns.heatmap(t.corr(numeric_only=True))": (
        ["plt.imshow(t[['z', 'y', 'x']].corr())"],
        {"plt.imshow(t.cov(numeric_only=True))": "grid"},
    ),
    "plt.pie(means)": (["means[::-1].plot.pie()"], {"plt.pie([1, 2, 3])": "shapes"}),
}


@pytest.mark.parametrize("reference", CASES)
def test_the_data_decide_and_not_the_style(reference):
    right, wrong = CASES[reference]
    with open_bench({}) as bench:
        ran = {code: bench.run(code, "cell") for code in (DATA, reference, *right, *wrong)}
    assert not any(each.error for each in ran.values())
    for code in reference, *right:
        shows_as(ran[code].panels, ran[reference].panels)
    for code, kind in wrong.items():
        with pytest.raises(Problem) as refusal:
            shows_as(ran[code].panels, ran[reference].panels)
        assert refusal.value.code == f"plot-{kind}", code
