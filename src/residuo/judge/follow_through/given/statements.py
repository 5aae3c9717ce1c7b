"""Statements as they are compared with the handout's: by what they do, and not by their look."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ....course.code import parsed
from ....course.solved.statements import made_by
from ....protocol.records import Statement
from ....sandbox.dependencies import Place
from ....sandbox.inside.names import read_by, seemingly_mutated_by
from ....sandbox.inside.tracing import GLOBAL_GENERATOR

SHOWING = "print", "display"
FOLDERS = re.compile(r"^.*[/\\](?=[^/\\]+\.[A-Za-z]\w{1,6}$)")  # which the sandbox ignores
SHARED_DRAWS = re.compile(
    r"random\.(?!default_rng)[a-z_]+\(|\b(?:sample|rvs|train_test_split)\((?!.*random_state)"
)


@dataclass(frozen=True, eq=False)
class Step:
    """One top-level statement of the handout, or of a student's notebook."""

    place: Place  # in the handout its `cell` is a place of the release
    stretch: int  # how many answers stand above it
    node: ast.stmt
    text: str
    names: frozenset[str]  # that it defines or changes, other than by importing

    @cached_property
    def meaning(self) -> str:
        """Its text without what it only prints, and without the folders of its files."""
        return _meaning(self.text)

    @cached_property
    def builds_on_itself(self) -> bool:
        """As `df = df.dropna()` does."""
        return not self.names.isdisjoint(read_by(self.node))

    @cached_property
    def calls(self) -> list[str]:
        """The functions and methods that it calls."""
        called = (each.func for each in ast.walk(self.node) if isinstance(each, ast.Call))
        return [ast.unparse(function).rpartition(".")[2] for function in called]

    @cached_property
    def target(self) -> str:
        """The variable or the variables that it assigns, as they are written; or nothing."""
        match self.node:
            case ast.Assign([ast.Name() | ast.Tuple() as target]):
                return ast.unparse(target)
        return ""

    @cached_property
    def column(self) -> str | None:
        """The `z` of `df["z"] = ...`."""
        match self.node:
            case ast.Assign([ast.Subscript(ast.Name(), ast.Constant(str() as label))]):
                return label
        return None


@lru_cache(maxsize=1024)
def statements_in(code: str) -> list[tuple[ast.stmt, str]]:
    """Each one with its text, in which no comment or spacing is left."""
    try:
        return [(node, ast.unparse(node)) for node in parsed(code).statements]
    except RecursionError:
        return []


def seen_to_change(node: ast.stmt, text: str, traced: Statement | None) -> frozenset[str]:
    """By the trace, which for a large table suspects even a call such as `df.head()`."""
    if traced is None or traced.is_import:
        return frozenset()
    only_suspected = set() if traced.is_random else seemingly_mutated_by(node) - made_by(text)
    return frozenset(traced.changes).difference(only_suspected) | made_by(text)


def looks_to_change(node: ast.stmt, text: str) -> frozenset[str]:
    """For code that has not been run. A call by itself may change what it is given."""
    names = made_by(text) | _generator_of(text)
    match node:
        case ast.Expr(ast.Call(ast.Name(function))) if function in SHOWING:
            pass
        case ast.Expr(ast.Call(ast.Name() | ast.Attribute(attr="shuffle"), arguments)):
            names |= {each.id for each in arguments if isinstance(each, ast.Name)}
    return frozenset(names)


@lru_cache(maxsize=256)
def names_behind(code: str, setup: tuple[str, ...]) -> frozenset[str]:
    """Those from which a solution is computed, directly or through the cells above it."""
    needed = parsed(code).inputs | _generator_of(code)
    above = [each for cell in setup for each in statements_in(cell)]
    for node, text in reversed(above):
        if needed & looks_to_change(node, text):
            needed |= read_by(node) | _generator_of(text)
    return frozenset(needed)


def _generator_of(code: str) -> set[str]:
    return {GLOBAL_GENERATOR} if SHARED_DRAWS.search(code) else set()


@lru_cache(maxsize=4096)
def _meaning(text: str) -> str:
    try:
        return ast.dump(_WithoutAsides().visit(ast.parse(text)))
    except (RecursionError, SyntaxError):
        return text


class _WithoutAsides(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        match node.value:
            case ast.Constant():
                return None
            case ast.Call(ast.Name(function)) if function in SHOWING:
                return None
        return self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant(FOLDERS.sub("", node.value)) if isinstance(node.value, str) else node
