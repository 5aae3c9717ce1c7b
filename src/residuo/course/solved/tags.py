"""The comment on a cell's first line that makes it an exercise."""

import difflib
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ...authoring.exercises import RubricItem, item
from ...compare.tolerance import RTOL
from ...messages.staff import translate
from ..invalid_values import why_invalid

WORDS = "exercise", "ejercicio"
START = rf"[ \t]*(?:{'|'.join(WORDS)})[ \t]*:"
TAGS = {
    "code": re.compile(rf"(?i)\A\s*#+{START}(.*)\n?"),
    "markdown": re.compile(rf"(?is)\A\s*<!--\s*{START}(.*?)-->\s*"),
}
ALTERNATIVES = {
    "code": re.compile(r"(?i)\A\s*#+[ \t]*alternativ[ea][ \t]*:(.*)\n?"),
    "markdown": re.compile(r"(?is)\A\s*<!--\s*alternativ[ea][ \t]*:(.*?)-->\s*"),
}
# Taken for part of the handout, such a cell would give its solution away.
MISPLACED = re.compile(
    r"(?im)^\W*(?:e\w{4,8}\b.*\bpoints *= *\d|(?:exercise|ejercicio) *: *[\w-]+ *(?:-->|answer *=))"
)
LIKE_A_TAG = re.compile(r"(?m)^\s*(#+|<!--) *(\w{5,11}) *: *[\w-]+ *(?:-->)? *$")
RUBRIC_BREAK = re.compile(r";(?=\s*[-+]?[\d.]+\s*:)")
RUBRIC_ITEM = re.compile(r"(?s)\s*(?P<points>[-+]?[\d.]+)\s*:\s*(?P<text>.+?)\s*")
PLAIN_QUOTES_AND_SPACES = str.maketrans("“”\u00a0", '"" ')


def _listed(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,|]", text) if part.strip()]


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Number = BeforeValidator(lambda text: text.replace(",", "."))


class Tag(BaseModel):
    """What a tag says about its exercise. docs/reference/authoring.md describes each entry."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,49}$")
    points: Annotated[float, Number, Field(ge=0, le=10**6)] = 1
    bonus: bool = False
    answer: Names = ()
    options: Names = ()
    rule_out: Names = ()
    rubric: str = ""
    hidden: str = ""  # the file on which a model is scored, and which students never get
    target: str = ""  # the column of that file which the model predicts
    metric: str = ""
    tolerance: Annotated[float, Number, Field(gt=0, lt=1)] = RTOL
    ordered: bool | None = None
    by_part: bool | None = None
    labelled: bool = False
    typed: bool = False
    any_name: bool = False
    manual: bool = False

    def items(self, language: str) -> list[RubricItem]:
        """Those of its rubric. Raises ValueError with what is wrong."""
        items = []
        for part in filter(None, RUBRIC_BREAK.split(self.rubric)):
            found = RUBRIC_ITEM.fullmatch(part)
            if not found:
                example = 'rubric="1: Gives the units; 1: Names the cause"'
                raise ValueError(translate("tag.rubric_form", example=example))
            items.append(item(float(found["points"]), **{language: found["text"]}))
        return items


def split_tag(kind: str, source: str) -> tuple[Tag | None, str]:
    """The cell's tag, and the rest of it. Raises ValueError with what is wrong."""
    found = TAGS[kind].match(source) if kind in TAGS else None
    rest = source[found.end() :] if found else source
    has_mistyped_tag = any(_is_meant(kind, *line) for line in LIKE_A_TAG.findall(rest))
    if has_mistyped_tag or MISPLACED.search(rest):
        form = "# exercise: ID points=2" if kind == "code" else "<!-- exercise: ID points=2 -->"
        raise ValueError(translate("tag.misplaced", form=form))
    return (_read_tag(found[1]) if found else None), rest


def split_alternative(kind: str, source: str) -> tuple[list[str], str]:
    """The words after `# alternative:` on a cell's first line, if any, and the rest of it."""
    found = ALTERNATIVES[kind].match(source)
    return (found[1].lower().split(), source[found.end() :]) if found else ([], source)


def with_tag(kind: str, entries: Mapping[str, Any], source: str) -> str:
    """A cell's source under a tag with these entries. Raises ValueError with what is wrong."""
    written = [_entry(name, value) for name, value in entries.items() if name != "id"]
    text = " ".join([_quoted(entries["id"]), *filter(None, written)])
    _read_tag(text)
    if kind == "code":
        return f"# exercise: {text}\n{source}"
    if "-->" in text:
        raise ValueError(translate("tag.arrow"))
    return f"<!-- exercise: {text} -->\n{source}"


def entries_of(tag: Tag) -> dict[str, Any]:
    """What the tag states, without the defaults."""
    return tag.model_dump(exclude_unset=True)


def as_id(name: str, taken: Collection[str]) -> str:
    """An id that is not taken, for an exercise that another grader calls by this name."""
    stem = re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("_-")[:45] or "question"
    id, number = stem, 1
    while id in taken:
        number += 1
        id = f"{stem}-{number}"
    return id


def merged(tags: Sequence[Tag]) -> Tag:
    """What the tags on an exercise's cells state together. Raises ValueError if they disagree."""
    entries: dict[str, Any] = {}
    for tag in tags:
        for name, value in entries_of(tag).items():
            if entries.setdefault(name, value) != value:
                raise ValueError(translate("tag.disagrees", name=name))
    return tags[0].model_copy(update=entries)


def _entry(name: str, value: Any) -> str:
    """One entry as a tag has it. An empty one, and one that is off anyway, is not written."""
    is_off_anyway = name in Tag.model_fields and Tag.model_fields[name].default is False
    if value is True:
        return name
    if value is False:
        return "" if is_off_anyway else f"{name}=no"
    if isinstance(value, tuple | list):
        value = ",".join(value)
    if isinstance(value, float):
        value = f"{value:.15g}"
    return "" if value in (None, "") else f"{name}={_quoted(str(value))}"


def _quoted(text: str) -> str:
    if re.fullmatch(r"[\w.,-]+", text):
        return text
    on_one_line = " ".join(text.translate(PLAIN_QUOTES_AND_SPACES).split())
    return '"' + re.sub(r'(["\\])', r"\\\1", on_one_line) + '"'


def _is_meant(kind: str, opening: str, word: str) -> bool:
    """Whether a line was meant as a tag. `# Exercise: cleaning` may well be a text's heading."""
    is_heading = kind != "code" and opening[0] == "#" and not word.islower()
    return not is_heading and bool(difflib.get_close_matches(word.lower(), WORDS, cutoff=0.75))


def _read_tag(text: str) -> Tag:
    id, *entries = _words(text) or [""]
    fields: dict[str, Any] = {"id": id.lower()}
    for entry in entries:
        name, equals, value = entry.partition("=")
        fields[name.lower().replace("-", "_")] = value if equals else "yes"
    try:
        return Tag(**fields)
    except ValidationError as error:
        raise ValueError(_explained(error)) from None


def _words(text: str) -> list[str]:
    """The id and each entry. Spaces may stand around `=`, and after a comma."""
    lexer = shlex.shlex(text.translate(PLAIN_QUOTES_AND_SPACES), posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    words: list[str] = []
    for word in _split(lexer):
        if words and _continues(words[-1], word):
            words[-1] += word
        else:
            words.append(word)
    return [word.rstrip(",") for word in words]


def _split(lexer: shlex.shlex) -> list[str]:
    try:
        return list(lexer)
    except ValueError as error:
        raise ValueError(translate("tag.quotation")) from error


def _continues(previous: str, word: str) -> bool:
    if not word or word.startswith(("=", ",")) or previous.endswith("="):
        return True
    starts_an_entry = re.match(r"[\w-]+=", word)
    return previous.endswith(",") and not starts_an_entry


def _explained(error: ValidationError) -> str:
    first = error.errors()[0]
    name = str(first["loc"][0])
    if name == "id":
        return translate("tag.no_id")
    if first["type"] == "extra_forbidden":
        known = ", ".join(entry for entry in Tag.model_fields if entry != "id")
        return translate("tag.unknown", name=name, known=known)
    return translate("tag.invalid", name=name, cause=why_invalid(error))
