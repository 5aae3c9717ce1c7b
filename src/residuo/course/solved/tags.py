"""The comment on a cell's first line that makes it an exercise."""

import difflib
import re
import shlex
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ...authoring.exercises import RubricItem, item
from ...compare.arrays import RTOL

WORDS = "exercise", "ejercicio"
START = rf"[ \t]*(?:{'|'.join(WORDS)})[ \t]*:"
MARKS = {
    "code": re.compile(rf"(?i)\A\s*#+{START}(.*)\n?"),
    "markdown": re.compile(rf"(?is)\A\s*<!--\s*{START}(.*?)-->\s*"),
}
# Taken for part of the statement, such a cell would give its solution away.
MISPLACED = re.compile(
    r"(?im)^\W*(?:e\w{4,8}\b.*\bpoints *= *\d|(?:exercise|ejercicio) *: *[\w-]+ *(?:-->|answer *=))"
)
LIKE_A_MARK = re.compile(r"(?m)^\s*(#+|<!--) *(\w{5,11}) *: *[\w-]+ *(?:-->)? *$")


def _listed(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,|]", text) if part.strip()]


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Number = BeforeValidator(lambda text: text.replace(",", "."))


class Tag(BaseModel):
    """docs/authoring.md describes each entry."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,49}$")
    points: Annotated[float, Number, Field(ge=0, le=10**6)] = 1
    answer: Names = ()
    options: Names = ()
    rule_out: Names = ()
    rubric: str = ""
    tolerance: Annotated[float, Number, Field(gt=0, lt=1)] = RTOL
    ordered: bool | None = None
    by_part: bool | None = None
    labelled: bool = False
    typed: bool = False

    def items(self, language: str) -> list[RubricItem]:
        parts = [re.fullmatch(r"\s*([-+]?[\d.]+)\s*:\s*(.+?)\s*", part, re.DOTALL) for part in
                 re.split(r";(?=\s*[-+]?[\d.]+\s*:)", self.rubric) if part]  # fmt: skip
        if not all(parts):
            raise ValueError('write its rubric as rubric="1: Gives the units; 1: Names the cause"')
        return [item(float(part[1]), **{language: part[2]}) for part in parts if part]


def split_tag(kind: str, source: str) -> tuple[Tag | None, str]:
    """The cell's marker, and the rest of it. Raises ValueError with what is wrong."""
    found = MARKS[kind].match(source) if kind in MARKS else None
    rest = source[found.end() :] if found else source
    if MISPLACED.search(rest) or any(_is_meant(kind, *each) for each in LIKE_A_MARK.findall(rest)):
        form = "# exercise: ID points=2" if kind == "code" else "<!-- exercise: ID points=2 -->"
        raise ValueError(f"a mark must be the first line of a cell of its own, and read `{form}`")
    return _marker(found[1]) if found else None, rest


def _is_meant(kind: str, opening: str, word: str) -> bool:
    """`# Exercise: cleaning` may well be a text's heading."""
    is_heading = kind != "code" and opening[0] == "#" and not word.islower()
    return not is_heading and bool(difflib.get_close_matches(word.lower(), WORDS, cutoff=0.75))


def _marker(text: str) -> Tag:
    lexer = shlex.shlex(text.translate(str.maketrans("“”\u00a0", '"" ')), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    words: list[str] = []
    for word in lexer:  # spaces may stand around `=`, and after a comma
        is_entry = re.match(r"[\w-]+=", word)
        joins = words and (
            word[:1] in "=," or words[-1][-1:] == "=" or (words[-1][-1:] == "," and not is_entry)
        )
        words = [*words[:-1], words[-1] + word] if joins else [*words, word]
    id, *entries = [word.rstrip(",") for word in words] or [""]
    fields: dict[str, Any] = {"id": id.lower()}
    for name, equals, value in (entry.partition("=") for entry in entries):
        fields[name.lower().replace("-", "_")] = value if equals else "yes"
    try:
        return Tag(**fields)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if name == "id":
            raise ValueError(
                "its mark needs an id first, of letters a-z, digits and hyphens"
            ) from None
        if first["type"] == "extra_forbidden":
            known = ", ".join(list(Tag.model_fields)[1:])
            raise ValueError(f"its mark has `{name}`, which is not among: {known}") from None
        raise ValueError(f"in its mark, `{name}`: {first['msg']}") from None
