"""What an OLS summary says about the slope."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import stats

from datasets.simulated import height_and_weight
from reference import least_squares as reference
from residuo.authoring import (
    Wrong,
    as_array,
    as_mapping,
    choice,
    function,
    is_per_student,
    item,
    variable,
    written,
)

summary = variable("summary", "reading", reference.read_summary, points=2)


@summary.check
def to_three_decimals(got: Any, expected: dict[str, float]) -> None:
    """The summary prints three decimals, which here can be only two significant digits."""
    found = {key: as_array(value, key) for key, value in as_mapping(got, expected).items()}
    missed = [
        f"`{key}`"
        for key, value in found.items()
        if value.ndim or not abs(value - expected[key]) < 5.1e-4
    ]
    coarse = all(not v.ndim and abs(v - expected[key]) < 5.1e-3 for key, v in found.items())
    if missed:
        raise Wrong(
            credit=1 - len(missed) / len(expected),
            es=f"No coincide con el resumen: {', '.join(missed)}."
            + " Copia los tres decimales." * coarse,
            en=f"Not what the summary shows: {', '.join(missed)}."
            + " Copy all three decimals." * coarse,
        )


@summary.alternative
def with_scipy(height: np.ndarray, weight: np.ndarray) -> dict:
    fit = stats.linregress(height, weight)
    return {"r2": fit.rvalue**2, "se": fit.stderr, "t": fit.slope / fit.stderr, "p": fit.pvalue}


@summary.alternative
def as_printed(height: np.ndarray, weight: np.ndarray) -> dict:
    head, rows = sm.OLS(weight, sm.add_constant(height)).fit().summary().tables[:2]
    se, t, p = map(float, rows.data[2][2:5])
    return {"R2": float(head.data[0][3]), "SE": se, "t": t, "P": p}


@summary.mistake(
    "intercept-row",
    credit=0.25,
    es="Leíste la fila `const`, que es la del intercepto. La pendiente tiene la suya.",
    en="You read the `const` row, which is the intercept's. The slope has a row of its own.",
)
def first_row(height: np.ndarray, weight: np.ndarray) -> dict:
    fit = sm.OLS(weight, sm.add_constant(height)).fit()
    return {"r2": fit.rsquared, "se": fit.bse[0], "t": fit.tvalues[0], "p": fit.pvalues[0]}


@summary.mistake(
    "adjusted-r2",
    credit=0.75,
    es="Tomaste el R² ajustado, que descuenta el número de predictores. Se pide el R² sin ajustar.",
    en="You took the adjusted R², which allows for the number of predictors. The plain R² is "
    "wanted.",
)
def adjusted(height: np.ndarray, weight: np.ndarray) -> dict:
    fit = sm.OLS(weight, sm.add_constant(height)).fit()
    return {"r2": fit.rsquared_adj, "se": fit.bse[1], "t": fit.tvalues[1], "p": fit.pvalues[1]}


interval = function("interval", reference.slope_interval, points=2)


@interval.inputs
def samples(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([1.0, 2.0, 3.0, 4.0]), np.array([6.0, 9.0, 8.0, 13.0]), 0.9
    yield *height_and_weight(), 0.95
    # Small samples, where the degrees of freedom matter.
    for n, level in ((6, 0.99), (12, 0.8)):
        x = rng.normal(5, 2, n)
        yield x, rng.normal(20 - 2 * x, 4), level


@interval.alternative
def by_formula(x: np.ndarray, y: np.ndarray, level: float) -> list:
    b1, b0 = np.polyfit(x, y, 1)
    se = np.sqrt(np.sum((y - b0 - b1 * x) ** 2) / (len(x) - 2) / np.sum((x - x.mean()) ** 2))
    margin = stats.t.ppf((1 + level) / 2, len(x) - 2) * se
    return [b1 - margin, b1 + margin]


def student_interval(x: np.ndarray, y: np.ndarray, level: float, df: float) -> tuple:
    fit = stats.linregress(x, y)
    return stats.t.interval(level, df, fit.slope, fit.stderr)


@interval.alternative
def from_the_distribution(x: np.ndarray, y: np.ndarray, level: float) -> tuple:
    return student_interval(x, y, level, len(x) - 2)


@interval.mistake(
    "level-ignored",
    credit=0.5,
    es="Tu intervalo es siempre del 95 %, sea cual sea `level`.",
    en="Your interval is always at 95%, whatever `level` is.",
)
def always_95(x: np.ndarray, y: np.ndarray, level: float) -> tuple:
    return student_interval(x, y, 0.95, len(x) - 2)


@interval.mistake(
    "level-as-alpha",
    credit=0.5,
    es="Tu intervalo se estrecha al pedir más confianza. El `alpha` de `conf_int` es la "
    "probabilidad que queda fuera, no la que queda dentro.",
    en="Your interval narrows when more confidence is asked for. The `alpha` of `conf_int` is "
    "the probability left outside, not inside.",
)
def level_for_alpha(x: np.ndarray, y: np.ndarray, level: float) -> np.ndarray:
    return sm.OLS(y, sm.add_constant(x)).fit().conf_int(level)[1]


@interval.mistake(
    "one-tail",
    credit=0.5,
    es="Tu intervalo es demasiado estrecho: dejaste en cada cola toda la probabilidad que "
    "debía repartirse entre las dos.",
    en="Your interval is too narrow: you left in each tail all the probability that the two "
    "should share.",
)
def one_tailed(x: np.ndarray, y: np.ndarray, level: float) -> tuple:
    return student_interval(x, y, 2 * level - 1, len(x) - 2)


@interval.mistake(
    "normal-quantile",
    credit=0.5,
    es="Usaste un cuantil de la normal. Como el error estándar es estimado, corresponde la t de "
    "Student; con pocos datos la diferencia es grande.",
    en="You used a normal quantile. Since the standard error is estimated, Student's t applies; "
    "with few observations the difference is large.",
)
def from_the_normal(x: np.ndarray, y: np.ndarray, level: float) -> tuple:
    fit = stats.linregress(x, y)
    return stats.norm.interval(level, fit.slope, fit.stderr)


@interval.mistake(
    "degrees-of-freedom",
    credit=0.5,
    es="Usaste n − 1 grados de libertad. Se pierde uno por cada coeficiente estimado: ¿cuántos "
    "tiene una recta?",
    en="You used n − 1 degrees of freedom. One is lost for each estimated coefficient: how many "
    "does a line have?",
)
def as_for_a_mean(x: np.ndarray, y: np.ndarray, level: float) -> tuple:
    return student_interval(x, y, level, len(x) - 1)


@interval.mistake(
    "intercept-row",
    es="Devuelves el intervalo del intercepto. `conf_int` da una fila por coeficiente, en el "
    "orden de la matriz de diseño.",
    en="You return the intercept's interval. `conf_int` gives a row per coefficient, in the "
    "order of the design matrix.",
)
def of_the_intercept(x: np.ndarray, y: np.ndarray, level: float) -> np.ndarray:
    return sm.OLS(y, sm.add_constant(x)).fit().conf_int(1 - level)[0]


claims = choice("claims", "claims", reference.supported_claims, options=list("abcde"), points=1)

claims.hint(
    "a",
    es="Compara el valor p de la pendiente con 0.05.",
    en="Compare the slope's p-value with 0.05.",
)
claims.hint(
    "b",
    es="Para rechazar al 1 %, el valor p de la pendiente tendría que ser menor que 0.01.",
    en="To reject at the 1% level, the slope's p-value would have to be below 0.01.",
)
claims.hint(
    "c",
    es="¿Qué número del resumen mide la variación explicada?",
    en="Which number in the summary measures the variation explained?",
)
claims.hint(
    "d",
    es="Mira si 0.05 cae dentro del intervalo de confianza de la pendiente.",
    en="See whether 0.05 lies inside the slope's confidence interval.",
)
claims.hint(
    "e",
    es="Mira si 1 cae dentro del intervalo de confianza de la pendiente.",
    en="See whether 1 lies inside the slope's confidence interval.",
)


@claims.mistake(
    "significant-means-strong",
    es="Que una pendiente sea significativa no quiere decir que explique mucho. ¿Qué número del "
    "resumen mide la variación explicada?",
    en="A significant slope need not explain much. Which number in the summary measures the "
    "variation explained?",
)
def also_explains_most(height: np.ndarray, weight: np.ndarray) -> set[str]:
    return reference.supported_claims(height, weight) | {"c"}


interpretation = written(
    "interpretation",
    points=2,
    rubric=[
        item(
            0.5,
            es="Interpreta la pendiente: unos 0.11 kg más por cm, en promedio",
            en="Reads the slope as about 0.11 kg more per cm, on average",
        ),
        item(
            0.5,
            es="Interpreta el intercepto: el peso con estatura 0, sin sentido práctico",
            en="Reads the intercept as the weight at height 0, of no practical meaning",
        ),
        item(
            0.5,
            es="Explica que una pendiente significativa puede explicar poca variación",
            en="Explains that a significant slope may account for little variation",
        ),
        item(
            0.5,
            es="Desconfía de la predicción para 100 cm por ser una extrapolación",
            en="Distrusts the prediction at 100 cm because it is an extrapolation",
        ),
    ],
    plots=["fitted-line"],
    es="Entre dos personas que difieren en 1 cm se espera una diferencia de unos 0.11 kg, aunque "
    "el intervalo va de casi 0 a 0.21; es una asociación promedio. El intercepto sería el peso "
    "con estatura 0, muy lejos de los datos: solo coloca la recta. No hay contradicción entre el "
    "valor p y el R²: hay indicios de una pendiente distinta de 0, pero explica solo el 4 % de la "
    "variación, y una predicción individual falla por unos 5 kg. La predicción para 100 cm es "
    "una extrapolación: nada asegura que la recta valga fuera de unos 145 a 193 cm.",
    en="Two people who differ by 1 cm are expected to differ by about 0.11 kg, though the "
    "interval runs from nearly 0 to 0.21; it is an average association. The intercept would be "
    "the weight at height 0, far from the data: it only places the line. The p-value and R² do "
    "not conflict: there is evidence of a slope other than 0, but it explains only 4% of the "
    "variation, and an individual prediction misses by about 5 kg. The prediction at 100 cm is "
    "an extrapolation: nothing says that the line holds outside about 145 to 193 cm.",
)

if is_per_student():
    own_slope = item(
        0.5,
        es="Interpreta su pendiente: los kg de más por cada cm, en promedio",
        en="Reads their slope as the extra kg for each cm, on average",
    )
    interpretation.rubric = (own_slope, *interpretation.rubric[1:])
    interpretation.model_answer = {
        "es": "La pendiente es la diferencia de peso, en kg, que se espera entre dos personas que "
        "difieren en 1 cm; es una asociación promedio. El intercepto sería el peso con estatura 0, "
        "muy lejos de los datos: solo coloca la recta. No hay contradicción entre el valor p y el "
        "R²: la pendiente es claramente distinta de 0, pero explica una parte pequeña de la "
        "variación, y una predicción individual falla por unos 10 kg. La predicción para 100 cm "
        "es una extrapolación: nada asegura que la recta valga fuera de las estaturas observadas.",
        "en": "The slope is the difference in weight, in kg, that is expected between two people "
        "who differ by 1 cm; it is an average association. The intercept would be the weight at "
        "height 0, far from the data: it only places the line. The p-value and R² do not "
        "conflict: the slope is clearly not 0, but it explains a small part of the variation, and "
        "an individual prediction misses by about 10 kg. The prediction at 100 cm is an "
        "extrapolation: nothing says that the line holds outside the heights that were observed.",
    }
