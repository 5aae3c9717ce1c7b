"""Finding the files of a release that give away the right option of a multiple choice."""

import ast
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ....authoring import Exercise
from ....compare.choices import not_an_option
from ....compare.matching import AnswerKey, assess
from .unpacking import Contents

LITERAL = r"""("[^"\n]*"|'[^'\n]*'|\[[^\]]*\]|\{[^}]*\}|\([^)]*\))"""


def files_with_choice(
    exercise: Exercise, key: AnswerKey, release: Mapping[str, Contents]
) -> Iterator[str]:
    """Those that assign the right answer to its variable, and show no other answer in that way."""
    for file, contents in release.items():
        assigned = _assigned(exercise.names[0], "\n".join(contents.texts))
        answers = [value for value in assigned if not not_an_option(value, exercise.options)]
        if answers and not any(assess(key, [answer]).refusals for answer in answers):
            yield file


def _assigned(name: str, text: str) -> Iterator[Any]:
    """The values that the text types into that name, in code or in prose."""
    for literal in re.findall(rf"\b{name}\s*=\s*{LITERAL}", text):
        try:
            yield ast.literal_eval(literal)
        except (ValueError, SyntaxError, TypeError):
            continue  # a calculation, or words that only look like code
