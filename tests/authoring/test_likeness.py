"""A plot with no check is right when it shows the reference's data."""

import numpy as np
import pandas as pd
import pytest

from residuo.authoring.drawn.likeness import shows_as
from residuo.compare.problems import Problem
from tests.drawing import drawn

rng = np.random.default_rng(0)
t = pd.DataFrame({"x": rng.normal(5, 2, 60), "g": [*"abc"] * 20, "z": rng.normal(size=60)})
t["y"] = 2 * t.x + rng.normal(size=60)
DATA = {
    "t": t,
    "s": pd.Series(t.y.to_numpy(), pd.date_range("2025-01-01", periods=60)),
    "w": pd.Series(t.y.to_numpy(), pd.bdate_range("2025-01-01", periods=60)),
    "total": pd.Series(t.y.cumsum().to_numpy() ** 2, range(1960, 2020)),
    "means": t.groupby("g").y.mean(),
    "both": t.groupby("g")[["x", "y"]].mean(),
    "c": t.corr(numeric_only=True),
    "parts": [part for _, part in t.groupby("g").y],
    "line": np.polyfit(t.x, t.y, 1),
}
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
        {"plt.scatter(t.x, t.y)": "groups", "plt.scatter(t.x[:50], t.y[:50])": "some-rows"},
    ),
    "plt.scatter(t.x[:50], t.y[:50])": (
        ["means.plot.bar(); plt.figure(); plt.plot(t.x[:50], t.y[:50], '.')"],
        {
            "plt.scatter(t.x, t.y)": "more-rows",
            "plt.scatter(t.x[:50], t.z[:50])": "other-y",
            "plt.scatter(t.z[:50], t.y[:50])": "other-x",
            "plt.scatter(t.x[:50], np.roll(t.y[:50], 1))": "paired",
            "plt.scatter(t.x[10:], t.y[10:])": "other-points",
            "means.plot.bar()": "points",
        },
    ),
    "s.plot(); s.rolling(7).mean().plot()": (
        [
            "plt.plot(s.index, s); plt.plot(s.rolling(7).mean().dropna())",
            "plt.bar(range(60), s); plt.plot(s.rolling(7).mean().to_numpy())",
        ],
        {
            "s.plot(); s.rolling(5).mean().plot()": "line",
            "s.plot(); s.rolling(7, center=True).mean().plot()": "shifted",
            "s.plot(); s.rolling(7).mean().shift().plot()": "shifted",
            "plt.plot(s.to_numpy()); plt.plot(s.rolling(7).mean().dropna().to_numpy())": "shifted",
        },
    ),
    "plt.plot(w[:43]); plt.plot(w[43:])": (
        ["plt.plot(range(43), w[:43]); plt.plot(range(43, 60), w[43:])"],
        {"plt.plot(w[:43].to_numpy()); plt.plot(w[43:].to_numpy())": "shifted"},
    ),
    "plt.plot(t.x); plt.plot(t.y)": (
        [
            "plt.plot(t.index + 1, t.x, t.index + 1, t.y)",
            "t[['x', 'y']].plot.bar()",
            "t[['x', 'y']].plot(subplots=True)",
        ],
        {
            "plt.plot(t.x[1:].to_numpy()); plt.plot(t.y[:-1].to_numpy())": "shifted",
            "plt.plot(t.x); plt.plot(np.sort(t.y))": "line",
        },
    ),
    "total.plot()": (
        ["plt.fill_between(total.index, total)", "plt.plot(total.index, total / 1000, 'o-')"],
        {"total.head(50).plot()": "some-rows", "plt.plot(total.index + 1000, total)": "other-x"},
    ),
    "x = np.linspace(-3, 3); plt.plot(x, np.tanh(x))": (
        ["x = np.arange(-2.5, 2.5, 0.01); plt.plot(x, np.tanh(x))"],
        {"x = np.linspace(-3, 3); plt.plot(x, np.sin(x))": "line"},
    ),
    "means.plot.bar()": (
        ["sns.barplot(t, y='g', x='y', errorbar=None)", "means.sort_values().plot.barh()"],
        {
            "t.groupby('g').y.sum().plot.bar()": "other-bars",
            "t.head(50).groupby('g').y.mean().plot.bar()": "other-bars",
            "plt.bar([*'bca'], means)": "mislabelled",
            "plt.bar(['b', 'a', 'other'], means)": "mislabelled",
        },
    ),
    "both.plot.bar()": (
        [
            "sns.barplot(t.melt('g', ['y', 'x']), x='g', y='value', hue='variable', errorbar=None)",
            "plt.bar(range(3), both.x, 0.3); plt.bar([0.6, 1.6, 2.6], both.y, 0.3);"
            "plt.xticks(range(3), [*'abc'])",
        ],
        {"both.set_axis([*'cab']).plot.bar()": "mislabelled"},
    ),
    "sns.histplot(t.y, kde=True)": (
        ["plt.hist(t.y, bins=5, density=True)", "plt.hist(t.y, range=t.y.quantile([0, 0.97]))"],
        {
            "plt.hist(t.x)": "other-histogram",
            "plt.hist(t.y[t.y > 6])": "some-rows",
            "plt.hist(t.y, range=t.y.quantile([0.1, 0.9]))": "some-rows",
            "sns.histplot(t.y, bins=range(8, 30))": "some-rows",
            "plt.plot(t.y)": "histogram",
        },
    ),
    "sns.kdeplot(t.y, fill=True)": (
        ["sns.kdeplot(t.y)"],
        {"sns.kdeplot(t.y[:30], fill=True)": "some-rows"},
    ),
    "sns.boxplot(t, x='g', y='y')": (
        [
            "t.boxplot('y', by='g')",
            "plt.boxplot(parts[::-1])",
            "sns.boxplot(t, y='g', x='y', order=[*'cab'])",
        ],
        {
            "plt.boxplot(t.y)": "box",
            "t.head(30).boxplot('y', by='g')": "some-rows",
            "plt.boxplot(parts); plt.xticks([1, 2, 3], [*'cab'])": "mislabelled",
        },
    ),
    "sns.heatmap(c)": (
        [
            "plt.imshow(t[['z', 'y', 'x']].corr())",
            "sns.heatmap(t[['z', 'y', 'x']].corr().round(3), mask=np.tri(3, k=-1))",
            "sns.heatmap(100 * c, xticklabels=[*'XZY'], yticklabels=['one', 'two', 'three'])",
        ],
        {
            "plt.imshow(t.cov(numeric_only=True))": "other-grid",
            "sns.heatmap(c, xticklabels=[*'xyz'], yticklabels=[*'xyz'])": "mislabelled",
            "plt.imshow(c); plt.xticks(range(3), [*'zxy'])": "mislabelled",
        },
    ),
    "sns.heatmap([[30, 4], [7, 19]], xticklabels=['no', 'yes'], yticklabels=['no', 'yes'])": (
        ["sns.heatmap([[19, 4], [7, 30]], xticklabels=['yes', 'no'], yticklabels=['yes', 'no'])"],
        {
            "plt.imshow([[30, 4], [7, 19]]); plt.xticks([0, 1], ['Yes', 'No']);"
            "plt.yticks([0, 1], ['Yes', 'No'])": "mislabelled"
        },
    ),
    "sns.violinplot(t, x='g', y='y')": (
        ["sns.violinplot(t, x='g', y='y', order=[*'cab'], bw_adjust=0.9)"],
        {"sns.violinplot(t[:45], x='g', y='y')": "some-rows"},
    ),
    "plt.pie(means)": (["means[::-1].plot.pie()"], {"plt.pie([1, 2, 3])": "shares"}),
}


@pytest.mark.parametrize("reference", CASES)
def test_the_data_decide_and_not_the_style(reference):
    right, wrong = CASES[reference]
    expected = drawn(reference, **DATA)
    shows_as(expected, expected)
    for code in right:
        shows_as(drawn(code, **DATA), expected)
    for code, kind in wrong.items():
        with pytest.raises(Problem) as refusal:
            shows_as(drawn(code, **DATA), expected)
        assert refusal.value.code == f"plot-{kind}", code
