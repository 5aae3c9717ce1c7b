"""A plot of the cars counts however it was drawn, and only if it shows them."""

import os

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
import statsmodels.api as sm
from scipy import stats

from datasets.cars import synthetic
from graders.cars.normality import shows_the_six
from graders.cars.plotting import shows_correlations
from reference.cars import VARIABLES
from residuo.authoring import Wrong, columns_of, shows_box, shows_histogram, shows_scatter
from residuo.sandbox.inside.figures import Figures
from residuo.sandbox.inside.samples import sampling

RECORDER = []
NOISE = np.random.default_rng(0).normal(size=(2, 100))


@pytest.fixture(scope="module", params=["synthetic", "real"])
def cars(request):
    if request.param == "synthetic":
        return synthetic().astype({"Power": float})
    if not os.environ.get("RESIDUO_CARS_CSV"):
        pytest.skip("RESIDUO_CARS_CSV does not point at the tutorial's cars.csv")
    return pd.read_csv(os.environ["RESIDUO_CARS_CSV"])


@pytest.fixture(scope="module", autouse=True)
def recorded():
    """Samples are noted as in a worker, where the hooks stay for good."""
    made = Figures()
    with pytest.MonkeyPatch.context() as patch:
        for owner, name, hook in sampling(lambda: made.samples):
            patch.setattr(owner, name, hook)
        RECORDER.append(made)
        yield


def panels_of(draw, cars):
    plt.switch_backend("agg")
    made = RECORDER[-1]
    made.begin(recording=True, pictures=0)
    try:
        draw(cars)
        for number in plt.get_fignums():
            made.capture(plt.figure(number))
        return made.panels
    finally:
        plt.close("all")


def accepts(check, draw, cars):
    try:
        check(panels_of(draw, cars), cars, [])
    except Wrong:
        return False
    return True


def millions(df):
    return df.assign(Price=df["Price"] / 1e6)


def cheap(df):
    return df[df["Price"] < 2e6].dropna()


DRAWINGS = {
    "scatter": [
        lambda df: plt.plot(df["Mileage"], df["Price"], "o"),
        lambda df: plt.scatter(2025 - df["Year"], np.log10(df["Price"])),
        lambda df: [plt.scatter(g["Power"], g["Price"]) for _, g in millions(df).groupby("Brand")],
        lambda df: sns.regplot(cheap(df), x="Engine", y="Price", ci=None),
    ],
    "histogram": [
        lambda df: plt.hist(df["Power"], bins=30, rwidth=0.8, density=True),
        lambda df: plt.hist(df["Price"], orientation="horizontal"),
        lambda df: plt.hist(df["Price"], histtype="step"),
        lambda df: plt.hist(df["Price"] / 83, bins=7),
        lambda df: plt.hist(np.log10(df["Price"]), bins=np.arange(5, 7, 0.1)),
        lambda df: plt.hist(df["Price"] / 1e6, bins=[0, 0.5, 1, 2, 5], density=True),
        lambda df: plt.hist(cheap(df)["Engine"]),
        lambda df: sns.histplot(df, x="Seats", discrete=True),
        lambda df: sns.histplot(df, x="Seats", stat="percent"),
        lambda df: sns.histplot(df, x="Price", log_scale=True, stat="probability"),
        lambda df: sns.histplot(df, x="Price", element="step", kde=True),
        lambda df: sns.histplot(df, x="Price", element="step", fill=False),
        lambda df: sns.histplot(millions(df), x="Price", hue="Brand", multiple="stack"),
        lambda df: sns.histplot(df, x="Power", hue="Owner_Type", multiple="dodge", shrink=0.8),
    ],
    "box": [
        lambda df: plt.boxplot(df["Price"], notch=True, showcaps=False),
        lambda df: plt.boxplot(stats.zscore(df.dropna()["Power"]), showmeans=True),
        lambda df: plt.boxplot(np.log(df["Price"]), whis=(0, 100)),
        lambda df: plt.boxplot(df["Price"], whis=(5, 95)),
        lambda df: df.boxplot(),
        lambda df: sns.boxplot(millions(df), x="Brand", y="Price"),
        lambda df: sns.boxplot(df, x="Price", log_scale=True),
        lambda df: sns.boxplot(cheap(df), x="Fuel_Type", y="Engine", hue="Transmission"),
    ],
    "nothing": [
        lambda df: (plt.scatter(*NOISE), plt.hist(NOISE[0]), plt.boxplot(NOISE[1])),
        lambda df: (plt.hist([1, 2, 2, 3]), plt.boxplot([1, 2, 3, 4, 5]), plt.boxplot(range(100))),
        lambda df: plt.hist(df["Price"].mean() + df["Price"].std() * NOISE[0]),
        lambda df: plt.scatter(np.sort(df["Engine"]), df["Price"]),
        lambda df: plt.scatter(df["Price"], df["Price"]),
        lambda df: plt.bar(df["Car_ID"], df["Price"]),
        lambda df: sns.barplot(df, x="Brand", y="Mileage", errorbar="sd"),
        lambda df: sns.kdeplot(df["Price"], fill=True),
        lambda df: sm.qqplot(df["Price"], line="s"),
    ],
}


@pytest.mark.parametrize(
    ("kind", "draw"), [(kind, draw) for kind in DRAWINGS for draw in DRAWINGS[kind]]
)
def test_a_drawing_counts_as_its_own_kind_and_no_other(cars, kind, draw):
    panels, columns = panels_of(draw, cars), columns_of(cars.drop(columns="Car_ID"))
    tests = {"scatter": shows_scatter, "histogram": shows_histogram, "box": shows_box}
    found = {name: any(shows(panel, columns) for panel in panels) for name, shows in tests.items()}
    assert {name for name in found if found[name]} == {kind} - {"nothing"}


def test_a_column_that_the_student_derived_counts(cars):
    table = cars.assign(Per_Litre=cars["Power"] / cars["Engine"])
    (panel,) = panels_of(lambda df: df.plot.scatter("Per_Litre", "Price"), table)
    assert shows_scatter(panel, columns_of(cars, [None, table]))


HEATMAPS = [
    (lambda df: df.dropna(subset="Power")[VARIABLES].corr(), True),
    (lambda df: df[["Price", "Year", "Mileage"]].corr().round(1), True),
    (lambda df: df.corr(numeric_only=True).iloc[:0:-1, :-1].astype("float32"), True),
    (lambda df: df.corr(numeric_only=True).round(2).astype("float32"), True),
    (lambda df: pd.get_dummies(df.dropna()).corr().round(2), True),
    (lambda df: df.corr("spearman", numeric_only=True).round(2), False),
    (lambda df: np.corrcoef(NOISE.reshape(8, -1)), False),
    (lambda df: np.corrcoef(NOISE.reshape(20, -1)).round(2), False),
    (lambda df: np.eye(7), False),
]


@pytest.mark.parametrize(("matrix", "counts"), HEATMAPS)
def test_a_heat_map_must_hold_the_correlations(cars, matrix, counts):
    assert accepts(shows_correlations, lambda df: plt.imshow(matrix(df)), cars) == counts


LEVELS = np.linspace(0.01, 0.99, 50)
QQ_PLOTS = [
    (lambda v: sm.qqplot(v.dropna(), fit=True, line="45", ax=plt.gca()), True),
    (lambda v: sm.qqplot(v, ax=plt.gca()), True),
    (lambda v: stats.probplot(v.dropna()[:70], plot=plt), False),
    (lambda v: plt.scatter(stats.norm.ppf(LEVELS), v.quantile(LEVELS)), True),
    (lambda v: plt.scatter(np.sort(NOISE[0]), np.sort(v)), True),
    (lambda v: plt.plot(np.sort(v), "o"), False),
    (lambda v: stats.probplot(NOISE[0], plot=plt), False),
]


@pytest.mark.parametrize(("draw", "counts"), QQ_PLOTS)
def test_a_qq_plot_sets_the_variable_against_normal_quantiles(cars, draw, counts):
    assert (
        accepts(shows_the_six, lambda df: [(plt.figure(), draw(df[v])) for v in VARIABLES], cars)
        == counts
    )
