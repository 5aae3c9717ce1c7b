"""The usual variants of a plot are right, unless the task's text has chosen."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from residuo.authoring.drawn.axis_labels import LabelEvidence
from residuo.authoring.drawn.likeness import shows_with
from residuo.compare.problems import Problem
from residuo.course.solved.plot_tasks import freedoms_in
from tests.drawing import drawn

rng = np.random.default_rng(0)
t = pd.DataFrame({"x": rng.gamma(4, 2, 60), "g": [*"aaabbc"] * 10, "z": rng.normal(size=60)})
t["y"] = t.x + rng.normal(0, 3, size=60)
DATA = {
    "t": t,
    "n": t.g.value_counts(),
    "parts": [part for _, part in t.groupby("g").y],
    "sm": sm,
    "stats": stats,
}
RIGHT, REVIEW = "right", "review"
# A task and its solution, and what becomes of each answer: right, review, or the fault.
QUICK = {
    ("Use the right plot for `g`.", "n.plot.bar()"): {
        "plt.pie(n, labels=n.index)": RIGHT,
        "(n / n.sum()).plot.barh()": RIGHT,
        "plt.pie(n, labels=[*'cba'])": "bars",
        "plt.pie([1, 2, 4])": "bars",
        "(3 * n).plot.bar()": "other-bars",
    },
    ("Haz una gráfica de barras con el número de filas.", "n.plot.bar()"): {
        "plt.pie(n, labels=n.index)": "bars",
        "(n / n.sum()).plot.barh()": "other-bars",
    },
    ("Draw a pie chart using pandas.", "n.plot.pie()"): {
        "n[::-1].plot.pie()": RIGHT,
        "plt.pie(n, labels=n.index)": REVIEW,
        "n.plot.pie(labels=[*'cba'])": "mislabelled-slices",
        "n.plot.pie(labels=None); plt.legend([*'cba'])": "mislabelled-slices",
        "n.plot.bar()": "shares",
    },
    ("Show the distribution of `y`.", "plt.hist(t.y)"): {
        "t.y.plot.kde()": RIGHT,
        "plt.boxplot(t.y)": RIGHT,
        "plt.ecdf(t.y)": RIGHT,
        "t.x.plot.kde()": "histogram",
    },
    ("Draw a density histogram of `y`.", "plt.hist(t.y, density=True)"): {
        "counts, edges = np.histogram(t.y, 7); plt.stairs(counts, edges)": RIGHT,
        "plt.hist([*t.y, 99])": REVIEW,
        "plt.hist(t.y, align='left')": RIGHT,
        "plt.hist(t.y[t.y < t.y.max()])": REVIEW,
        "t.y.plot.kde()": "histogram",
    },
    ("Show how `x` and `y` are related.", "plt.scatter(t.x, t.y)"): {
        "plt.scatter(t.y, t.x)": RIGHT,
        "plt.hist2d(t.y, t.x)": RIGHT,
        "plt.scatter(t.y, t.z)": "other-points",
    },
    ("Plot `y` against `x`.", "plt.scatter(t.x, t.y)"): {"plt.scatter(t.y, t.x)": "swapped"},
    ("Grafique `x` vs `y`.", "plt.scatter(t.x, t.y)"): {"plt.scatter(t.y, t.x)": REVIEW},
    ("Plot a column of your choice.", "plt.plot(t.x)"): {"plt.plot(t.y)": REVIEW, "": "line"},
    ("Plot both.", "plt.plot(t.x, label='x'); plt.plot(t.y, label='y'); plt.legend()"): {
        "plt.plot(t.y); plt.plot(t.x); plt.legend(['Y', 'X'])": RIGHT,
        "plt.plot(t.y); plt.plot(t.x); plt.legend(['X', 'Y'])": "legend",
    },
}
JOINT = "sns.jointplot(t, x='x', y='y'{})".format
SEABORN = {
    ("Plot the count of each `g`.", "sns.histplot(t, x='g')"): {
        "sns.countplot(t, y='g', hue='g', order=[*'cab'])": RIGHT,
        "n.plot.pie()": RIGHT,
        "sns.barplot(t, x='g', y='x')": "other-bars",
    },
    ("Plot the counts.", "sns.countplot(t, x='g', hue=t.z > 0)"): {
        "sns.catplot(t, x='g', col=t.z > 0, kind='count')": RIGHT,
        "sns.countplot(t, x='g')": "other-bars",
    },
    ("Plot `y` against the level.", "plt.scatter(t.index % 4, t.y)"): {
        "plt.scatter(t.index % 4 + t.z / 9, t.y)": RIGHT,
        "plt.scatter(t.index % 5, t.y)": "other-x",
    },
    ("Draw a heat map.", "sns.heatmap(t[[*'xyz']].corr())"): {
        "sns.heatmap(t[[*'xyz']].assign(w=t.index).corr())": REVIEW,
        "sns.heatmap(t[[*'xyz']].cov())": "other-grid",
    },
    ("Map the gaps.", "sns.heatmap(t[[*'xy']] > 9)"): {"plt.imshow(t[[*'xy']] > 7)": "other-grid"},
    ("Draw the ROC curve.", "plt.plot([0, 0, 0.3, 0.3, 1], [0, 0.5, 0.5, 1, 1])"): {
        "sns.lineplot(x=[0, 0, 0.3, 0.3, 1], y=[0, 0.5, 0.5, 1, 1], errorbar=None)": RIGHT,
    },
    ("Draw a box plot.", "plt.boxplot([*t.y, 99])"): {"plt.boxplot([*t.y, 50])": "box"},
    ("Plot the means.", "sns.barplot(t, x='g', y='x', capsize=0.2)"): {
        "t.groupby('g').x.mean().plot.bar()": RIGHT,
    },
    ("Use sns.jointplot, with `x` on the x axis.", JOINT("")): {
        JOINT(", kind='reg'"): RIGHT,
        JOINT(", kind='hex'"): RIGHT,
        JOINT(", kind='kde', gridsize=40"): RIGHT,
        "sns.scatterplot(t, x='x', y='y')": "histogram",
        "sns.jointplot(t, x='y', y='x')": "swapped",
    },
    ("Use jointplot to make a hex bin plot.", JOINT(", kind='hex'")): {
        "sns.jointplot(t, x='y', y='x', kind='hex', gridsize=9)": RIGHT,
        JOINT(""): "points",
        "sns.jointplot(t, x='x', y='z', kind='hex')": "other-y",
    },
    ("Compare `x` and `y`.", JOINT(", kind='kde', gridsize=40")): {"plt.scatter(t.x, t.y)": RIGHT},
    ("Draw a pair plot.", "sns.pairplot(t, vars=[*'xy'])"): {
        "sns.pairplot(t, vars=[*'yx'], corner=True, hue='g')": RIGHT,
        "pd.plotting.scatter_matrix(t[[*'xy']], diagonal='kde')": RIGHT,
        "pd.plotting.scatter_matrix(t[[*'xz']])": "other-x",
    },
    ("Use regplot to see whether they are correlated.", "sns.regplot(t, x='x', y='y')"): {
        "sns.lmplot(t, x='y', y='x', ci=None)": RIGHT,
        "sns.scatterplot(t, x='x', y='y')": "line",
    },
    ("Plot `y` against `x`.", "sns.lmplot(t, x='x', y='y', hue='g', ci=None)"): {
        "plt.scatter(t.x, t.y)": RIGHT,
        "plt.scatter(t.x, t.y); plt.plot(t.x, 3 * t.x)": "line",
    },
    ("Plot `y` against `x` by `g`.", "sns.scatterplot(t, x='x', y='y', hue='g')"): {
        "sns.relplot(t, x='x', y='y', col='g')": RIGHT,
        "plt.scatter(t.x, t.y)": "groups",
        "sns.scatterplot(t, x='x', y='y', hue=t.g.map(dict(a='b', b='a', c='c')))": "legend",
    },
    ("Compare `y` in each group.", "sns.boxplot(t, x='g', y='y')"): {
        "sns.violinplot(t, y='g', x='y', order=[*'cab'])": RIGHT,
        "sns.swarmplot(t, x='g', y='y')": RIGHT,
        "sns.displot(t, x='y', col='g', kind='kde')": RIGHT,
        "t.hist('y', by='g')": RIGHT,
        "sns.boxenplot(t, x='g', y='y')": REVIEW,
        "plt.violinplot(parts); plt.xticks([1, 2, 3], [*'cab'])": "box",
        "sns.violinplot(t, x='g', y='x')": "box",
    },
    ("Draw violins.", "sns.violinplot(t, x='g', y='y', hue=t.z > 0, split=True)"): {
        "sns.catplot(t, y='g', x='y', hue=t.z > 0, kind='violin', bw_adjust=2)": RIGHT,
        "sns.boxplot(t, x='g', y='y', hue=t.z > 0)": "distribution",
    },
    ("Draw a strip plot.", "sns.stripplot(t, x='g', y='y')"): {
        "sns.swarmplot(t, y='g', x='y', order=[*'cab'])": RIGHT,
        "plt.scatter(t.g, t.y)": RIGHT,
        "sns.stripplot(t, x='g', y='x')": "distribution",
    },
    ("Histograms by group.", "sns.FacetGrid(t, col='g').map(plt.hist, 'y')"): {
        "sns.displot(t, x='y', col='g', kde=True)": RIGHT,
        "sns.histplot(t, x='y', hue='g', multiple='stack')": RIGHT,
        "sns.histplot(t, x='y', hue='g', multiple='dodge')": RIGHT,
        "sns.histplot(t, x='y', hue='g', element='step')": RIGHT,
        "sns.histplot(t, x='y')": "more-rows",
    },
    ("Histograms by group.", "sns.histplot(t, x='y', hue='g', multiple='dodge')"): {
        "t.hist('y', by='g')": RIGHT,
    },
    ("Plot the distribution.", "sns.distplot(t.y)"): {
        "sns.displot(t.y, kind='kde')": RIGHT,
        "sns.histplot(t.y, element='poly')": REVIEW,
        "sns.histplot(t, x='y', hue='g')": RIGHT,
    },
    ("Plot the distribution.", "sns.histplot(t.x, log_scale=True)"): {
        "plt.hist(t.x, np.geomspace(1, 30)); plt.xscale('log')": RIGHT,
        "sns.kdeplot(t.x, log_scale=True)": RIGHT,
    },
    ("Draw a Q-Q plot.", "stats.probplot(t.x, plot=plt)"): {
        "sm.qqplot(t.x, line='45', fit=True)": RIGHT,
        "sm.ProbPlot(t.x).qqplot(swap=True)": RIGHT,
        "sm.qqplot(t.y, line='s')": "distribution",
        "plt.hist(t.x)": "distribution",
    },
    ("Plot the residuals against `x`.", "sns.residplot(t, x='x', y='y', lowess=True)"): {
        "plt.scatter(t.x, t.y - np.polyval(np.polyfit(t.x, t.y, 1), t.x)); plt.axhline()": RIGHT,
    },
}
CASES = [*QUICK.items(), *(pytest.param(*case, marks=pytest.mark.slow) for case in SEABORN.items())]


@cache
def panels(code):
    return drawn(code, **DATA)


def outcome(task, solution, answer):
    try:
        shows_with(freedoms_in(task), panels(answer), panels(solution))
    except Problem as problem:
        return REVIEW if problem.doubt else problem.code.removeprefix("plot-")
    return RIGHT


@pytest.mark.parametrize(("exercise", "answers"), CASES)
def test_the_task_decides_which_variants_are_right(exercise, answers):
    task, solution = exercise
    expected = {solution: RIGHT, **answers}
    assert {answer: outcome(task, solution, answer) for answer in expected} == expected


@pytest.mark.parametrize(
    ("task", "free", "chosen"),
    [
        ("Use the right plot for `kind`.", "bars pie axes pandas", "data no_plot"),
        ("A histogram or a KDE of the fares.", "histogram density", "box"),
        ("Un histograma de densidad de la edad.", "histogram", "density"),
        ("Gráfico de torta con seaborn.", "pie seaborn", "bars pandas"),
        ("Plot it. Hint: sns.histplot", "histogram pandas", "density"),
        ("Dibuja el peso en función de la altura.", "no_line", "axes unclear_axes"),
        ("A line plot for a single mouse.", "data", "no_line"),
        ("Draw both on a single figure.", "", "data"),
        ("Is the distribution normal?", "no_plot quantiles", ""),
        ("", "bars pie", "axes no_plot no_groups"),
    ],
)
def test_the_words_of_a_task_choose(task, free, chosen):
    freedoms = set(freedoms_in(task))
    assert freedoms >= set(free.split())
    assert not freedoms & set(chosen.split())


@pytest.mark.parametrize(
    ("labels", "are_false"), [("weight height", False), ("height weight", True)]
)
def test_a_scatter_the_other_way_round_needs_its_labels_the_other_way_round(labels, are_false):
    [reference] = panels("plt.scatter(t.x, t.y); plt.xlabel('height'); plt.ylabel('weight')")
    [answer] = panels("plt.scatter(t.y, t.x)")
    xlabel, ylabel = labels.split()
    evidence = LabelEvidence(
        references=[reference], solution="", handout="", given={}, tables=list, either_way=bool
    )
    assert evidence.are_swapped(replace(answer, xlabel=xlabel, ylabel=ylabel)) is are_false
