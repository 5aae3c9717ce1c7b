"""What an axis label or a name speaks of, so that two wordings of one quantity can be matched."""

import re
import unicodedata
from functools import lru_cache

STEM = 6  # letters, which English and Spanish often share: temperature, temperatura

# The words of each line name one quantity. They are patterns, in lower case and with no accents.
# A phrase is read as a whole, and earlier lines come first.
SYNONYMS = (
    r"fpr|false (positive|alarm)|falsos? positivo|falsas? alarma|1 (specificity|especificidad)",
    r"tpr|true positive|verdaderos? positivo|sensitivity|sensibilidad|recall"
    r"|exhaustividad|hit rate",
    r"precision|ppv|vpp|positive predictive|predictivo positivo",
    r"mileage|mpg|kmpl|miles per gallon|km (per|por) (litre|liter|litro)|fuel economy|rendimiento",
    r"life expectancy|esperanza de vida|lifeexp|lifespan|longevity|longevidad",
    r"predicted|prediction|pred|fitted|estimated?|hat|predich[oa]|prediccion(es)?|ajustad[oa]"
    r"|estimad[oa]|estimacion(es)?",
    r"actual|true|truth|real(es)?|observed|observad[oa]|verdader[oa]|y test",
    r"residual|resid|residuo",
    r"loss|error(es)?|r?mse|ecm|mae|sse|perdida|inertia|inercia",
    r"epoch|iteration|iter|step|epoca|iteracion(es)?|paso",
    r"height|stature|tall(ness)?|altura|estatura|talla|alto",
    r"weight|wt|mass|heavy|heaviness|peso|masa|kg|kilo(gram|gramo)?|lb|pound|libra|gram|gramo",
    r"cm|centimet(re|er|ro)",
    r"length|long|longitud|largo",
    r"width|wide|ancho|anchura",
    r"depth|profundidad",
    r"price|cost|fare|precio|cost[eo]|tarifa",
    r"income|salary|wage|earning|pay|ingreso|salario|sueldo|renta",
    r"sale|revenue|venta",
    r"tip|gratuity|propina",
    r"bill|cuenta|factura",
    r"gdp|pib",
    r"population|pop|inhabitant|poblacion|habitante",
    r"age|old|edad",
    r"year|ano|anio",
    r"month|mes(es)?",
    r"day|date|dia|fecha",
    r"time|duration|hour|minute|second|tiempo|duracion|hora|minuto|segundo",
    r"distance|dist|km|kilomet(re|er|ro)|mile|distancia|kilometraje|recorrid[oa]",
    r"speed|velocity|velocidad|rapidez",
    r"power|horsepower|b?hp|potencia|caballo",
    r"engine|displacement|motor|cilindrada",
    r"size|area|surface|volume|tamano|superficie|volumen",
    r"temperature|temp|temperatura|celsius|fahrenheit",
    r"rain(fall)?|precipitation|lluvia|precipitacion(es)?",
    r"pressure|presion",
    r"score|grade|mark|puntaje|puntuacion|nota|calificacion(es)?",
    r"dose|dosage|dosis",
    r"drug|treatment|regimen|farmaco|medicamento|tratamiento",
    r"light|luz",
    r"growth|crecimiento",
    r"probability|prob|probabilidad(es)?",
    r"count|frequency|density|how many|frecuencia|conteo|recuento|cantidad|densidad",
)
PATTERNS = [re.compile(rf"\b({words})s?\b") for words in SYNONYMS]
FILLER = """
    the of in on at to by for per and or an is its as with each from vs value values axis data
    el la los las de del en por para con un una cada al su es valor valores eje datos df np
    number numero total mean average media promedio rate tasa
"""


@lru_cache(maxsize=1024)
def meanings(text: str) -> frozenset[str]:
    """A token for each quantity that the text names, and for each other telling word."""
    text = _as_words(text)
    found = set()
    for pattern in PATTERNS:
        text, times = pattern.subn(" ", text)
        if times:
            found.add(pattern.pattern)
    words = set(re.findall(r"[^\W\d]{2,}", text)).difference(FILLER.split())
    return frozenset(found | {word.removesuffix("s")[:STEM] for word in words})


def _as_words(text: str) -> str:
    """In lower case, with no accents, and with `bodyMass` and `body_mass` as two words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    letters = unicodedata.normalize("NFKD", spaced.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[\W_]+", " ", bare)


@lru_cache(maxsize=1024)
def glosses(name: str, handout: str) -> tuple[str, ...]:
    """What the handout says that a column or a variable is, as in "`lwt` (the mother's weight)"."""
    quoted = f"`{re.escape(name)}`"
    phrase = r"([^`.,;:|()\n]{2,60})"
    after = rf"{quoted} *(?:\(|:|\||—|–| - |\b(?:is|es|holds|contiene)\b) *{phrase}(?:[.,;|()\n]|$)"
    before = rf"((?:\w+ ){{1,2}})\({quoted}\)"
    return *re.findall(after, handout), *re.findall(before, handout)
