"""The given cell that is tagged `# per-student: NAME`, in which each student has another number.

A handout has either that number, or a place for an id and a line that turns it into the number.
"""

import ast
import difflib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ..messages import wording
from ..messages.staff import translate
from ..sandbox.inside.names import bound_by, read_by
from .code import parsed
from .variant_numbers import LIMIT, Variant, number_for

CELL_ID = "per-student"  # in the release
WORDS = "perstudent", "porestudiante", "poralumno"
TAG = re.compile(
    r"(?i)\A\s*#+[ \t]*(?:per[-_ ]*student|por[-_ ]*(?:estudiante|alumno))[ \t]*:[ \t]*"
    r"(?P<name>[^\W\d]\w*)[ \t\r]*(?:#.*)?(?:\n|\Z)"
)
LIKE_A_TAG = re.compile(r"(?m)#[ \t]*(\w+[-_ ]?\w*)[ \t]*[:=]?[ \t]*(.*)$")
ID_NAME = "MY_ID"
# The same as `number_for`, with nothing to import or install first.
FROM_ID = (
    'int(__import__("hashlib").sha256(("{salt}" + "".join(str({id}).casefold().split())'
    '.lstrip("0")).encode()).hexdigest(), 16) % {limit}'
)
ASKING = """\
# {asks}
{id} = ""

# {leave}
{name} = {from_id}
if not str({id}).strip():
    print({warning}, file=__import__("sys").stderr)
"""
ASKED = re.compile(rf"(?m)^# .*\n{ID_NAME} = .*\n\n# .*\n(\w+) = int.*\nif not .*\n +print.*$")
SALT = re.compile(r"""sha256\(\(["'](\w*)["']""")

Value = int | str | Variant  # of a variable. One that cannot be read is a variant with no number


@dataclass(frozen=True)
class PerStudent:
    """An assignment's tagged cell."""

    name: str
    source: str  # with its tag, and with the number on which the assignment was loaded
    salt: str

    @property
    def number(self) -> int:
        return int(_the_assignment(self.source)["number"])

    def is_copy(self, source: str) -> bool:
        """Whether a student's cell is this one with any number or id, or a half of it."""
        if self.name not in source and ID_NAME not in source:
            return False
        if parsed(source).error or not parsed(source).statements:
            return False
        others = _other_statements(source, self.name)
        return not others or others == _other_statements(self.source, self.name)


def tagged_name(source: str) -> str | None:
    """The NAME in a code cell's tag, if it has one."""
    found = TAG.match(source)
    return found["name"] if found else None


def fault_in_tag(source: str) -> str | None:
    """What keeps a teacher's code cell from being used, if it has the tag or was meant to."""
    if _has_mistyped_tag(TAG.sub("", source)):
        return translate("per_student.mistyped")
    name = tagged_name(source)
    if name is None:
        return None
    setting_it = [each for each in parsed(source).statements if name in bound_by(each)]
    if len(setting_it) != 1 or len(_assignments(source, name)) != 1:
        return translate("per_student.no_number", name=name)
    return None


def with_number(source: str, number: int) -> str:
    """The tagged cell, as it was written or as `asking_for_id` gave it, with this number."""
    source = ASKED.sub(r"\1 = 0", source)
    found = _the_assignment(source)
    return f"{source[: found.start('number')]}{number}{source[found.end('number') :]}"


def asking_for_id(source: str, salt: str, language: str) -> str:
    """The teacher's tagged cell, with a place for an id that gives the student's number."""
    found, words = _the_assignment(source), wording(language)
    asking = ASKING.format(
        asks=words.say("per-student.asks"),
        leave=words.say("per-student.leave"),
        warning=json.dumps(words.say("per-student.untyped", name=ID_NAME), ensure_ascii=False),
        id=ID_NAME,
        name=tagged_name(source),
        from_id=FROM_ID.format(salt=salt, id=ID_NAME, limit=LIMIT),
    )
    rest = source[found.end() :].removeprefix("\n")
    return f"{source[: found.start()]}{asking}\n{rest}".rstrip()


def salt_in(source: str) -> str | None:
    """That of a cell which asks for an id. It may be an earlier release's."""
    found = SALT.search(source)
    return found[1] if found else None


def with_unquoted_number(source: str, name: str) -> str:
    """`seed = "123"` means 123, and no generator would take it so."""
    return re.sub(rf"""(?m)^({name} *= *)(["']) *0*(\d+) *\2""", r"\1\3", source)


def variant_in(source: str, salt: str) -> Variant:
    """The number that a student's copy of the tagged cell uses. No code is run."""
    name = tagged_name(source)
    return variants_used([source], name, salt)[0] if name else Variant(salt)


def variants_used(cells: Iterable[str], name: str, salt: str) -> list[Variant]:
    """Each value of NAME that a notebook's code works with, in order. There is at least one.

    Of a statement that stands twice, as in a copied cell, the later one counts.
    """
    values: dict[str, Value] = {}
    by_statement: dict[str, Variant] = {}
    sources = (parsed(with_unquoted_number(cell, name)) for cell in cells)
    for statement in (each for source in sources for each in source.statements):
        if name in values and _works_with(statement, name):
            by_statement[ast.dump(statement)] = _as_variant(values[name], salt)
        value = _value_of(statement, values, salt)
        values |= dict.fromkeys(bound_by(statement), value)
    last = _as_variant(values.get(name, ""), salt)
    by_number = {variant.number: variant for variant in by_statement.values()}
    return list(by_number.values()) or [last]


def _value_of(statement: ast.stmt, values: dict[str, Value], salt: str) -> Value:
    match statement:
        case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, value):
            return _evaluated(value, values, salt)
    return Variant(salt)


def _evaluated(node: ast.expr | None, values: dict[str, Value], salt: str) -> Value:
    match node:
        case ast.Constant(int() | str() as value):
            return value
        case ast.Name(name) if name in values:
            return values[name]
        case ast.Call(ast.Name("int"), [argument], []):
            inner = _evaluated(argument, values, salt)
            return int(inner) if isinstance(inner, str) and inner.strip().isdecimal() else inner
        case ast.BinOp() if its_salt := _salt_of_our_line(node):
            id = values.get(ID_NAME)
            if isinstance(id, int | str):
                return Variant(salt, number_for(its_salt, str(id)), typed_id=str(id).strip())
    return Variant(salt)


def _salt_of_our_line(node: ast.expr) -> str | None:
    """None unless it is the one that turns an id into a number, unchanged."""
    salt = salt_in(ast.unparse(node))
    ours = ast.parse(FROM_ID.format(salt=salt, id=ID_NAME, limit=LIMIT), mode="eval").body
    return salt if ast.dump(ours) == ast.dump(node) else None


def _as_variant(value: Value, salt: str) -> Variant:
    if isinstance(value, Variant):
        return value
    return Variant(salt, value if type(value) is int else None)


def _works_with(statement: ast.stmt, name: str) -> bool:
    """Whether it reads the name, and does more than show it or assign it again."""
    match statement:
        case ast.Expr(ast.Name() | ast.Call(ast.Name("print" | "display"))):
            return False
    return name in read_by(statement) and name not in bound_by(statement)


@lru_cache(maxsize=1024)
def _other_statements(source: str, name: str) -> list[str]:
    """Those that have no part in choosing the number."""
    return [
        ast.dump(statement)
        for statement in parsed(source).statements
        if not {name, ID_NAME}.intersection(bound_by(statement))
        and ID_NAME not in read_by(statement)
    ]


def _assignments(source: str, name: str | None) -> list[re.Match[str]]:
    """The lines that give the name a whole number, and do nothing else."""
    line = rf"(?m)^{name} *(?:: *int *)?= *(?P<number>\d[\d_]*)[ \t\r;]*(?:#.*)?$"
    return list(re.finditer(line, source))


def _the_assignment(source: str) -> re.Match[str]:
    [found] = _assignments(source, tagged_name(source))
    return found


def _has_mistyped_tag(source: str) -> bool:
    """An ordinary comment may start with the same words, but names no variable with a number."""
    for comment in LIKE_A_TAG.finditer(source):
        word, rest = comment[1].lower(), comment[2]
        if not difflib.get_close_matches(re.sub(r"[-_ ]", "", word), WORDS, cutoff=0.85):
            continue
        names_a_number = any(_assignments(source, name) for name in re.findall(r"\w+", rest)[:1])
        if names_a_number or ("-" in word and (":" in comment[0] or not rest.strip())):
            return True
    return False
