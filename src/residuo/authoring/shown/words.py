"""What the words beside a result say that it is, in English and Spanish."""

import re
import unicodedata
from functools import lru_cache

SAME_MEANING = {
    "mean": "average avg media promedio mu xbar",
    "median": "mediana",
    "std": "sd stdev stddev deviation dev desviacion sigma",
    "var": "variance varianza",
    "min": "minimum minimo lowest smallest",
    "max": "maximum maximo highest largest",
    "count": "number num size len cantidad numero",
    "sum": "total suma",
    "percent": "percentage pct porcentaje",
    "p": "pvalue pval",
    "corr": "correlation correlacion pearson rvalue",
    "coef": "coefficient coeff coeficiente param",
    "critical": "crit critico",
    "slope": "pendiente",
    "intercept": "intercepto ordenada",
    "statistic": "stat estadistico tstat zstat tscore zscore",
}
MEANING = {word: meaning for meaning, words in SAME_MEANING.items() for word in words.split()}
EMPTY = frozenset(
    "the a an of is are was for in to and or by per with value result data df "  # noqa: SIM905
    "el la lo las los de del es en y o por con para un una valor".split()
)
R_SQUARED = re.compile(r"(?i)\br(²|\^2|[-_ ]?squared?|[-_ ]cuadrado)")
STATISTICS = {"statistic", "t", "z", "u", "f", "chi", "chi2"}


@lru_cache(maxsize=4096)
def meanings(text: str) -> frozenset[str]:
    """Its telling words, each in one spelling. `meanPrice` and "average prices" have the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", R_SQUARED.sub("r2", text[:20_000]))
    plain = unicodedata.normalize("NFKD", spaced.casefold()).encode("ascii", "ignore").decode()
    words = (word for word in re.findall(r"[a-z][a-z0-9]*", plain) if word not in EMPTY)
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in words)
    return frozenset(MEANING.get(word, word) for word in singular) - EMPTY


def is_p_value(label: str) -> bool:
    return "p" in meanings(label)


def is_test_statistic(label: str) -> bool:
    words = meanings(label)
    return bool(words & STATISTICS) and not words & {"p", "critical"}


def is_critical_value(label: str) -> bool:
    return "critical" in meanings(label)
