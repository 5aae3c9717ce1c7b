"""The four families, their links, odds and the logit."""

import math
from collections.abc import Iterator

import numpy as np
import statsmodels.api as sm
from scipy import special

from reference.glm import mean_response, odds_and_logit
from residuo.authoring import choice, function

families = choice(  # same for everyone
    "families",
    "families",
    {"calls": "poisson", "change": "normal", "cost": "gamma", "passed": "binomial"},
    options=["normal", "binomial", "poisson", "gamma"],
    points=2,
    by_part=True,
)


@families.mistake(
    "counts-and-amounts",
    credit=0.5,
    es="Confundiste las dos respuestas que no pueden ser negativas. ¿Cuál de ellas solo toma "
    "valores enteros y puede valer cero?",
    en="You mixed up the two responses that cannot be negative. Which of them takes whole values "
    "only, and can be zero?",
)
def counts_and_amounts() -> dict[str, str]:
    return {"calls": "gamma", "change": "normal", "cost": "poisson", "passed": "binomial"}


@families.mistake(
    "continuous-means-normal",
    credit=0.75,
    es="No toda respuesta continua es normal: la normal es simétrica y admite valores negativos.",
    en="Not every continuous response is normal: a normal is symmetric and allows negative values.",
)
def continuous_means_normal() -> dict[str, str]:
    return {"calls": "poisson", "change": "normal", "cost": "normal", "passed": "binomial"}


odds = function("odds", odds_and_logit, points=2, by_part=True)


@odds.inputs
def probabilities(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([0.2, 0.5, 0.75])
    yield rng.uniform([0.005, 0.1, 0.55, 0.95], [0.05, 0.45, 0.9, 0.995]).round(3)


@odds.alternative
def with_scipy(p: np.ndarray) -> tuple:
    return np.exp(special.logit(p)), special.logit(p)


@odds.alternative
def one_by_one(p: np.ndarray) -> list[list[float]]:
    return [[1 / (1 / q - 1) for q in p], [math.log(q) - math.log(1 - q) for q in p]]


@odds.mistake(
    "odds-against",
    es="Esos son los momios en contra. Si el suceso es probable, sus momios deben superar 1.",
    en="Those are the odds against. When the event is likely, its odds should be above 1.",
)
def against(p: np.ndarray) -> tuple:
    return (1 - p) / p, np.log((1 - p) / p)


@odds.mistake(
    "base-ten",
    credit=0.5,
    es="Usaste el logaritmo en base 10. El logit lleva el logaritmo natural.",
    en="You used the base-10 logarithm. The logit takes the natural one.",
)
def base_ten(p: np.ndarray) -> tuple:
    return p / (1 - p), np.log10(p / (1 - p))


@odds.mistake(
    "log-of-probability",
    credit=0.5,
    es="Tomaste el logaritmo de la probabilidad, que nunca es positivo. El logit es "
    "el de los momios.",
    en="You took the logarithm of the probability, which is never positive. The "
    "logit is the odds'.",
)
def log_of_p(p: np.ndarray) -> tuple:
    return p / (1 - p), np.log(p)


inverse_link = function("inverse-link", mean_response, points=2)


@inverse_link.inputs
def linear_predictors(rng: np.random.Generator) -> Iterator[tuple]:
    for family in "normal", "binomial", "poisson", "gamma":
        yield np.array([0.5, 2]), family
        # A Gamma mean is positive, and so is its inverse.
        signs = 1 if family == "gamma" else np.array([1, -1, 1, -1])
        yield signs * rng.uniform(0.2, 4, 4).round(1), family


@inverse_link.alternative
def with_statsmodels(eta: np.ndarray, family: str) -> np.ndarray:
    links = sm.families.links
    usual = {
        "normal": links.Identity,
        "binomial": links.Logit,
        "poisson": links.Log,
        "gamma": links.InversePower,
    }
    return usual[family]().inverse(eta)


@inverse_link.alternative
def value_by_value(eta: np.ndarray, family: str) -> list[float]:
    if family in ("normal", "gamma"):
        return [value if family == "normal" else value**-1 for value in eta]
    rates = [math.exp(value) for value in eta]
    return rates if family == "poisson" else [rate / (1 + rate) for rate in rates]


@inverse_link.mistake(
    "link-not-inverse",
    es="Aplicaste el enlace, que va de la media a η. Aquí recibes η: despeja μ.",
    en="You applied the link, which goes from the mean to η. Here you are given η: solve for μ.",
)
def the_link_itself(eta: np.ndarray, family: str) -> np.ndarray:
    means = {"binomial": special.logit(eta), "poisson": np.log(eta), "gamma": 1 / eta}
    return means.get(family, eta)


@inverse_link.mistake(
    "wrong-sign",
    credit=0.5,
    es="En la binomial obtienes 1 − μ: tu probabilidad baja cuando η sube. Revisa el exponente.",
    en="For the binomial you get 1 − μ: your probability falls as η rises. Check the exponent.",
)
def falling(eta: np.ndarray, family: str) -> np.ndarray:
    means = {"binomial": 1 / (1 + np.exp(eta)), "poisson": np.exp(eta), "gamma": 1 / eta}
    return means.get(family, eta)


@inverse_link.mistake(
    "gamma-log-link",
    credit=0.75,
    es="Para la Gamma invertiste el logaritmo. Es un enlace habitual, pero no el de la tabla.",
    en="For the Gamma you inverted the logarithm. It is a common link, but not the table's.",
)
def gamma_with_log(eta: np.ndarray, family: str) -> np.ndarray:
    means = {"binomial": special.expit(eta), "poisson": np.exp(eta), "gamma": np.exp(eta)}
    return means.get(family, eta)
