"""The seeds in a solution's code, and what students are told of them."""

import re
from collections.abc import Collection

from ...per_student import tagged_name
from ..notebook import SolutionNotebook

# This settles one call, as in `train_test_split(X, y, random_state=1)`.
SEED_OF_A_CALL = re.compile(r"(?i)\b(\w*(?:random_state|seed|semilla)\w*|rng)(\s*=\s*)(\d+)\b")
# This settles nothing by itself, since what follows depends on which draws are made.
SEED_OF_A_GENERATOR = re.compile(r"\b(seed|default_rng|RandomState|Random)\(([^()\n]*)\)")
FRESH_SEED = "__import__('random').randrange(2**31)"
NAMES_DRAWS = re.compile(r"(?i)random|\brng\b|shuffle|\b(\w*sample|permutation|rvs|\w+_split)\(")
ABOUT_SEEDS = re.compile(r"(?i)seed|random|semilla|rng")
WHOLE_NUMBER = re.compile(r"(?<![\w.])\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+")


def reseeded(code: str, told: Collection[str]) -> str:
    """The code with the draws left to chance, but for those that a told seed settles."""

    def of_a_call(found: re.Match[str]) -> str:
        return found[0] if found[3] in told else f"{found[1]}{found[2]}{FRESH_SEED}"

    code = SEED_OF_A_GENERATOR.sub(lambda found: f"{found[1]}({FRESH_SEED})", code)
    return SEED_OF_A_CALL.sub(of_a_call, code)


def seeds_in(code: str) -> set[str]:
    """The numbers that it gives as seeds."""
    arguments = " ".join(text for _, text in SEED_OF_A_GENERATOR.findall(code))
    return {*re.findall(r"\b\d+\b", arguments), *(n for _, _, n in SEED_OF_A_CALL.findall(code))}


def told_seeds(notebook: SolutionNotebook) -> set[str]:
    """Those that the text or some starter code gives. A given cell's seed is not an order.

    The name of a student's own number is one, since it is there to be used.
    """
    texts = [cell.source for cell in notebook.cells if cell.is_given and cell.kind == "markdown"]
    texts += [f"{notebook.wording(cell)}\n{cell.starter or ''}" for cell in notebook.code]
    lines = filter(ABOUT_SEEDS.search, "\n".join(texts).split("\n"))
    names = filter(None, (tagged_name(cell.source) for cell in notebook.code))
    return {seed for line in lines for seed in re.findall(r"\d+", line)}.union(names)


def whole_numbers(text: str) -> frozenset[int]:
    """With or without separators of thousands."""
    written = [*WHOLE_NUMBER.findall(text.replace("_", "")), *re.findall(r"\d+", text)]
    return frozenset(int(re.sub(r"\D", "", number)[:18]) for number in written)
