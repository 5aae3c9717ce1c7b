"""Shapiro-Wilk, and what a p-value does and does not say."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from datasets.simulated import normal_and_exponential
from reference.normality import rejected, shapiro_wilk
from residuo.authoring import choice, function, item, written

shapiro = function("shapiro", shapiro_wilk, points=2)


@shapiro.inputs
def samples_with_gaps(rng: np.random.Generator) -> Iterator[np.ndarray]:
    # A zero and a repeated value are data, and must survive the cleaning.
    yield np.array([4.0, 0, np.nan, 5, 5, 12])
    yield from normal_and_exponential()
    for sample in rng.normal(10, 2, 8), rng.gamma(4, 1, 40) - 3:
        yield rng.permutation(np.append(sample.round(1), [np.nan, np.nan]))


@shapiro.alternative
def with_pandas(sample: np.ndarray) -> tuple:
    return stats.shapiro(pd.Series(sample).dropna())


@shapiro.alternative
def with_nan_policy(sample: np.ndarray) -> dict[str, float]:
    w, p = stats.shapiro(sample, nan_policy="omit")
    return {"W": w, "p": p}


@shapiro.mistake(
    "missing-kept",
    credit=0.5,
    es="Los valores faltantes llegan a la prueba, y basta uno para que dé `nan`. Ojo: `nan` no es "
    "igual a nada, ni a sí mismo, así que `!=` no sirve para filtrarlo.",
    en="The missing values reach the test, and one is enough to make it `nan`. Note that `nan` "
    "equals nothing, not even itself, so `!=` does not filter it out.",
)
def as_it_comes(sample: np.ndarray) -> tuple:
    return stats.shapiro(sample)


@shapiro.mistake(
    "filled-not-dropped",
    es="Rellenaste los faltantes. Esos valores inventados cambian la forma que quieres examinar.",
    en="You filled in the missing values. Invented values change the shape that you want to test.",
)
def filled_with_zero(sample: np.ndarray) -> tuple:
    return stats.shapiro(np.nan_to_num(sample))


@shapiro.mistake("filled-not-dropped")
def filled_with_the_mean(sample: np.ndarray) -> tuple:
    return stats.shapiro(pd.Series(sample).fillna(np.nanmean(sample)))


@shapiro.mistake(
    "swapped-order",
    credit=0.5,
    es="Los dos números están al revés: primero va W y después el valor p.",
    en="The two numbers are the other way round: W comes first, and then the p-value.",
)
def p_first(sample: np.ndarray) -> tuple:
    w, p = stats.shapiro(sample, nan_policy="omit")
    return p, w


decision = function("decision", rejected, points=2)


@decision.inputs
def tables_of_p_values(rng: np.random.Generator) -> Iterator[tuple]:
    # No p-value equals the level, since textbooks differ on whether that rejects.
    yield {"age": 0.4, "income": 0.001, "height": 0.07}, 0.1
    yield {"age": 0.3, "weight": 0.6}, 0.05
    for alpha in 0.01, 0.2:
        # One p-value in each stretch that a wrong threshold would put on the wrong side.
        p = alpha * rng.uniform([0.1, 0.8, 1.05, 2.1], [0.4, 0.95, 1.2, 4])
        names = rng.permutation(["age", "income", "height", "weight"]).tolist()
        yield dict(sorted(zip(names, p.round(4).tolist(), strict=True))), alpha


@decision.alternative
def with_a_series(p_values: dict[str, float], alpha: float) -> list[str]:
    p = pd.Series(p_values)
    return p[p <= alpha].index.tolist()


@decision.alternative
def with_a_loop(p_values: dict[str, float], alpha: float) -> list[str]:
    names = []
    for name in p_values:
        if p_values[name] > alpha:
            continue
        names.append(name)
    return names


@decision.mistake(
    "p-value-reversed",
    es="Elegiste justo las otras variables. La hipótesis nula es la normalidad: ¿qué valores p "
    "hablan en su contra?",
    en="You picked exactly the other variables. The null hypothesis is normality: which p-values "
    "speak against it?",
)
def large_p_values(p_values: dict[str, float], alpha: float) -> set[str]:
    return {name for name, p in p_values.items() if p > alpha}


@decision.mistake(
    "alpha-ignored",
    credit=0.5,
    es="Siempre comparas con 0.05. El nivel llega en `alpha`.",
    en="You always compare with 0.05. The level arrives in `alpha`.",
)
def always_five_percent(p_values: dict[str, float], alpha: float) -> set[str]:
    return {name for name, p in p_values.items() if p < 0.05}


@decision.mistake(
    "alpha-halved",
    es="Comparas con la mitad de `alpha`. El valor p ya cuenta todas las colas que corresponden.",
    en="You compare with half of `alpha`. The p-value already counts every tail that it should.",
)
def half_alpha(p_values: dict[str, float], alpha: float) -> set[str]:
    return {name for name, p in p_values.items() if p < alpha / 2}


meaning = choice("meaning", "meaning", "c", options=list("abcd"), points=1)  # same for everyone


@meaning.mistake(
    "probability-of-the-null",
    es="El valor p se calcula suponiendo la normalidad, así que no puede ser su probabilidad.",
    en="The p-value is computed assuming normality, so it cannot be the probability of normality.",
)
def probability_of_the_null() -> str:
    return "a"


@meaning.mistake(
    "null-proved",
    es="No rechazar no es demostrar: con pocos datos, casi ninguna distribución se rechaza.",
    en="Not rejecting is not proving: with few data, hardly any distribution is rejected.",
)
def null_proved() -> str:
    return "b"


@meaning.mistake(
    "p-value-reversed",
    es="La hipótesis nula es la normalidad, y un valor p grande no habla en su contra.",
    en="The null hypothesis is normality, and a large p-value does not speak against it.",
)
def large_p_rejects() -> str:
    return "d"


assumption = choice(  # same for everyone
    "assumption", "must_be_normal", "residuals", options=["x", "y", "residuals"], points=1
)


@assumption.mistake(
    "response-not-residuals",
    es="`y` mezcla el efecto de los predictores con el error. Con dos grupos muy separados tiene "
    "dos picos, aunque el modelo sea perfecto.",
    en="`y` mixes the predictors' effect with the error. With two groups far apart it has two "
    "peaks, even if the model is perfect.",
)
def the_response() -> str:
    return "y"


@assumption.mistake(
    "predictors-not-residuals",
    es="El modelo no supone ninguna distribución para los predictores: pueden ser ceros y unos.",
    en="The model assumes no distribution for the predictors: they may well be zeros and ones.",
)
def the_predictors() -> str:
    return "x"


sample_size = written(
    "sample-size",
    points=3,
    rubric=[
        item(
            1,
            es="Explica que con 10 datos no se rechaza por falta de potencia",
            en="Explains that 10 values give too little power to reject",
        ),
        item(
            1,
            es="Explica que con 4000 datos se rechaza por una desviación mínima",
            en="Explains that with 4000 values even a slight departure is rejected",
        ),
        item(
            1,
            es="Propone ver cuánto se apartan los datos, como en un gráfico Q-Q",
            en="Proposes looking at how far the data depart, as in a Q-Q plot",
        ),
    ],
    plots=[],
    es="Ninguna de las dos poblaciones es normal. Con 10 datos exponenciales la prueba tiene poca "
    "potencia y no detecta una asimetría fuerte; con 4000 detecta unas colas apenas más pesadas, "
    "que rara vez importan en la práctica. El valor p mezcla el tamaño de la desviación con el de "
    "la muestra. Conviene mirar el gráfico Q-Q, que muestra cuánto y dónde se apartan los datos, "
    "y pensar en el uso que tendrá el modelo.",
    en="Neither population is normal. With 10 exponential values the test has little power and "
    "misses a strong skew; with 4000 it detects tails that are only slightly heavier, which seldom "
    "matters in practice. A p-value mixes the size of the departure with that of the sample. One "
    "should look at the Q-Q plot, which shows how much and where the data depart, and think about "
    "what the model will be used for.",
)
