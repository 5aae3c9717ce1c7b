"""Labels are swapped only if each speaks of the other axis, in whatever words."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from residuo.authoring.drawn.axis_labels import LabelEvidence
from tests.drawing import drawn

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "flipper_length_mm": rng.normal(200, 9, 30),
        "body_mass_g": rng.normal(4000, 500, 30),
        "lwt": rng.normal(130, 20, 30),
        "ftv": rng.normal(3, 1, 30),
        "species": ["Adelie", "Gentoo", "Chinstrap"] * 10,
    }
)
HANDOUT = "The columns are `lwt` (the mother's weight) and `ftv`: visits to the doctor."
SCATTER = "plt.plot(*t[['flipper_length_mm', 'body_mass_g']].to_numpy().T, 'o')"
CODED = "plt.scatter(t.lwt, t.ftv)"
COMPUTED = "fitted, residuals = t.lwt**2, t.lwt * t.ftv\nplt.scatter(fitted, residuals)"
ROC = "plt.plot([0, 0.2, 1], [0, 0.7, 1]); plt.xlabel('1 - specificity'); plt.ylabel('sensitivity')"
BARS = "t.groupby('species').body_mass_g.mean().plot.bar(ylabel='Mean mass')"


@cache
def panels(code):
    return drawn(code, t=TABLE)


def are_swapped(solution, xlabel, ylabel, answer=None):
    evidence = LabelEvidence(
        references=panels(solution),
        solution=solution,
        handout=HANDOUT,
        given={},
        tables=lambda: [TABLE],
        either_way=lambda _: False,
    )
    [panel] = panels(answer or solution)
    return evidence.are_swapped(replace(panel, xlabel=xlabel, ylabel=ylabel))


@pytest.mark.parametrize(
    ("solution", "xlabel", "ylabel", "answer"),
    [
        (SCATTER, "Flipper", "Weight", None),
        (SCATTER, "Longitud de la aleta", "Peso (g)", None),
        (CODED, "Mother", "Doctor's visits", None),
        (COMPUTED, "Valores predichos", "Residuos", None),
        (ROC, "False positive rate", "True positive rate", None),
        (ROC, "Tasa de falsos positivos", "TPR", None),
        (BARS, "Species", "Weight", None),
        (BARS, "Weight", "Species", BARS.replace(".bar(", ".barh(")),
        ("plt.hist(t.body_mass_g)", "Peso", "Frecuencia", None),
        ("sns.boxplot(t, x='species', y='lwt')", "Species", "Weight", None),
    ],
)
def test_right_labels_pass_and_the_same_ones_swapped_do_not(solution, xlabel, ylabel, answer):
    assert not are_swapped(solution, xlabel, ylabel, answer)
    assert are_swapped(solution, ylabel, xlabel, answer)


@pytest.mark.parametrize(
    ("xlabel", "ylabel"),
    [
        ("y", "x"),
        ("Weight", ""),
        ("Weight", "Something else"),
        ("Flipper, by weight", "Weight, by flipper"),
        ("Body part measured: flipper", "Length and mass"),
    ],
)
def test_labels_that_leave_a_doubt_are_not_charged(xlabel, ylabel):
    assert not are_swapped(SCATTER, xlabel, ylabel)
