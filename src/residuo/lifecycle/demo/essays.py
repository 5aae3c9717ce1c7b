"""The written answers of simulated students, put together from `essays.<language>.toml`."""

import random
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

RIGHT = 3  # of a part's phrasings, the first three are right and the rest wrong or vague
STOCK = 1 / 12  # the share of answers such as "I don't know."
# What goes before each part, and what goes between two.
LAYOUTS = {("", " "): 4, ("", "\n\n"): 3, ("- ", "\n"): 1, ("{}. ", "\n"): 2}


@cache
def phrasings(language: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"essays.{language}.toml").read_text("utf-8"))


def essay(
    assignment: str, exercise: str, language: str, rng: random.Random, skill: float
) -> str | None:
    """What a student of this skill (0 to 1) writes, or None if the exercise is a teacher's own."""
    known = phrasings(language)
    parts: list[list[str]] | None = known["assignments"].get(assignment, {}).get(exercise)
    if not parts:
        return None
    if rng.random() < STOCK:
        return rng.choice(known["stock"])
    said = [rng.choice(part[:RIGHT] if rng.random() < skill else part[RIGHT:]) for part in parts]
    if len(said) > 1 and rng.random() < 0.1 + 0.4 * (1 - skill):
        del said[rng.randrange(len(said))]
    marker, gap = rng.choices(list(LAYOUTS), list(LAYOUTS.values()))[0]
    return gap.join(marker.format(number) + text for number, text in enumerate(said, 1))


def share_right(assignment: str, exercise: str, language: str, text: str) -> float:
    """The share of the question's parts that such an answer gets right."""
    parts = phrasings(language)["assignments"].get(assignment, {}).get(exercise)
    if not parts:  # a teacher's own exercise, which gets the model answer
        return 1
    return sum(any(way in text for way in part[:RIGHT]) for part in parts) / len(parts)
