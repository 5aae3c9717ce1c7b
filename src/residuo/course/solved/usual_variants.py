"""The usual variants of a statistical method, each as a rewriting of the teacher's code.

A variant is right where the task does not choose. The words that choose are English or Spanish.
"""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..code import parsed

LARGE = 30  # degrees of freedom, from which the normal distribution may stand in for Student's
STATS = "__import__('scipy.stats').stats"
AS_Z_TEST = (
    "(lambda test: __import__('collections').namedtuple('ZTest', 'statistic pvalue')"
    f"(test.statistic, 2 * {STATS}.norm.sf(abs(test.statistic))) if test.df >= {LARGE} else test)"
)
OF_A_DISTRIBUTION = r"\.(ppf|isf|cdf|sf|interval)"
TWO_SAMPLE_TESTS = r"(.+\.)?(ttest_ind|ttest_rel|ranksums)"
CENTRES = "mean", "median"

# It gets one node with all those of its cell, and gives the code to put in its place, if any.
Rewrite = Callable[[ast.AST, list[ast.AST]], str | None]


@dataclass(frozen=True)
class Variant:
    """One choice that a task may leave to students."""

    rewrite: Rewrite
    chosen_by: str  # a pattern of the words with which a text makes the choice
    asked_by: str = ""  # a pattern that the task must have

    def is_open(self, task: str, all_that_is_told: str) -> bool:
        is_asked = re.search(self.asked_by, task, re.IGNORECASE)
        return bool(is_asked) and not re.search(self.chosen_by, all_that_is_told, re.IGNORECASE)


def rewritten(code: str, variants: Iterable[Variant]) -> str:
    """The cell under each of the variants. It is the same text if none applies."""
    for variant in variants:
        tree = ast.parse(ast.unparse(ast.Module(parsed(code).statements, [])))
        before = ast.unparse(tree)
        after = ast.unparse(_Rewriter(variant.rewrite, list(ast.walk(tree))).visit(tree))
        code = code if after == before else after
    return code


class _Rewriter(ast.NodeTransformer):
    def __init__(self, rewrite: Rewrite, nodes: list[ast.AST]) -> None:
        self.rewrite, self.nodes = rewrite, nodes

    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        code = self.rewrite(node, self.nodes)
        return ast.parse(code, mode="eval").body if code else node


def _other_variances(node: ast.AST, _cell: list[ast.AST]) -> str | None:
    """Welch's test for the pooled one, or the reverse."""
    if _is_call(node, r"(.+\.)?ttest_ind(_from_stats)?"):
        return _negated(node, "equal_var")
    return None


def _other_correction(node: ast.AST, _cell: list[ast.AST]) -> str | None:
    """With Yates's correction or without it."""
    return _negated(node, "correction") if _is_call(node, r"(.+\.)?chi2_contingency") else None


def _other_order(node: ast.AST, _cell: list[ast.AST]) -> str | None:
    """Of two groups in a test, or in a difference of their means or medians."""
    if isinstance(node, ast.Call) and _is_call(node, TWO_SAMPLE_TESTS):
        if len(node.args) < 2 or _keyword(node, "alternative"):
            return None
        first, second, *rest = node.args
        return ast.unparse(ast.Call(node.func, [second, first, *rest], node.keywords))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        for centre in CENTRES:
            if all(_is_call(side, rf".+\.{centre}") for side in (node.left, node.right)):
                return ast.unparse(ast.BinOp(node.right, node.op, node.left))
    return None


def _z_for_t(node: ast.AST, _cell: list[ast.AST]) -> str | None:
    if not isinstance(node, ast.Call):
        return None
    if _is_call(node, r"(.+\.)?ttest_(1samp|ind|rel)") and not _keyword(node, "alternative"):
        return f"{AS_Z_TEST}({ast.unparse(node)})"
    degrees = _keyword(node, "df") or next(iter(node.args[1:]), None)
    if not degrees or not _is_call(node, rf"(.+\.)?t{OF_A_DISTRIBUTION}"):
        return None
    given = ast.unparse(degrees)
    return _with_degrees(node, f"1e12 if ({given}) >= {LARGE} else ({given})", rest=node.args[2:])


def _t_for_z(node: ast.AST, cell: list[ast.AST]) -> str | None:
    """The size of the sample is what the cell divides by the root of."""
    if not isinstance(node, ast.Call) or not _is_call(node, rf"(.+\.)?norm{OF_A_DISTRIBUTION}"):
        return None
    divisors = [each.right for each in cell if _is_division(each)]  # type: ignore[attr-defined]
    roots = [each for each in divisors if _is_call(each, r"(.+\.)?sqrt") and each.args]
    if not roots or not node.args or not isinstance(node.func, ast.Attribute):
        return None
    size = ast.unparse(roots[0].args[0])
    students = ast.Call(ast.Name(f"{STATS}.t.{node.func.attr}"), node.args, node.keywords)
    return _with_degrees(students, f"({size}) - 1 if ({size}) > {LARGE} else 1e12", node.args[1:])


def _standardising_with(ddof: int) -> Rewrite:
    """Dividing by n or by n - 1, where a centred variable is divided by its deviation."""

    def rewrite(node: ast.AST, _cell: list[ast.AST]) -> str | None:
        if not isinstance(node, ast.BinOp) or not _is_division(node):
            return None
        is_centred = isinstance(node.left, ast.BinOp) and _is_call(node.left.right, r".+\.mean")
        if not is_centred or not _is_call(node.right, r".+\.std"):
            return None
        return f"({ast.unparse(node.left)}) / {_with_keyword(node.right, 'ddof', repr(ddof))}"

    return rewrite


def _is_call(node: ast.AST, pattern: str) -> bool:
    return isinstance(node, ast.Call) and bool(re.fullmatch(pattern, ast.unparse(node.func)))


def _is_division(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)


def _keyword(call: ast.AST, name: str) -> ast.expr | None:
    keywords = getattr(call, "keywords", ())
    return next((each.value for each in keywords if each.arg == name), None)


def _negated(call: ast.AST, name: str) -> str | None:
    """Of an option that is true by default. One that the code computes has been chosen."""
    value = _keyword(call, name) or ast.Constant(True)
    if not isinstance(value, ast.Constant):
        return None
    return _with_keyword(call, name, repr(not value.value))


def _with_keyword(call: ast.AST, name: str, code: str) -> str:
    assert isinstance(call, ast.Call)
    others = [each for each in call.keywords if each.arg != name]
    return ast.unparse(ast.Call(call.func, call.args, [*others, ast.keyword(name, ast.Name(code))]))


def _with_degrees(call: ast.Call, degrees: str, rest: list[ast.expr]) -> str:
    """They are the second argument of each method of Student's distribution."""
    others = [each for each in call.keywords if each.arg != "df"]
    return ast.unparse(ast.Call(call.func, [*call.args[:1], ast.Name(degrees), *rest], others))


T_OR_Z = (
    r"(?<![\w'’])[tz](?!\w)|[tz]test|welch|student['’]s t|de student|degrees of freedom"
    r"|grados de libertad|normal (approx|dist|table)|(aproximación|distribución|tabla) normal"
    r"|\bknown|\bconocid"
)
INFERENCE = r"interval|test|margin|p.?val|significan|prueba|contrast|margen|valor.p"
DIVISOR = r"ddof|n ?[-−] ?1|sample (standard|sd|var)|muestral|population|poblaci|pandas|numpy"
STANDARDISES = r"standardi[sz]|z.?scor|estandari|tipific|puntuaci\w+ z"
OTHER_ORDER = Variant(
    _other_order,
    chosen_by=(
        r"minus|subtract|\w [-−] \w|than\b|one.(sided|tail)|in th(at|is) order|first (group|sample)"
        r"|(in|de)crease|change|menos|\brest[ae]|(mayor|menor|más)\b.{0,40}\bque|unilateral"
        r"|una (sola )?cola|en es(t?e) orden|primer grupo|aument|disminu|cambio"
    ),
    asked_by=r"differ|difer|difier|compar|test|prueba|contrast",
)
VARIANTS = (
    OTHER_ORDER,
    Variant(
        _other_variances,
        chosen_by=(
            r"welch|pooled|equal_var|homo[sc]+edast|homocedast|(equal|same|common|different) "
            r"(\w+ )?(varian|standard dev)|varian\w+ (\w+ ){0,3}(equal|unequal|the same|differ|"
            r"igual|desigual|distint|diferent|com[uú]n|agrupad|combinad|conjunt)|"
            r"(misma|igualdad de|distinta)s? varianza"
        ),
    ),
    Variant(_other_correction, chosen_by=r"yates|correct(ion|ed)|correcci|corregi|continui"),
    Variant(_z_for_t, chosen_by=T_OR_Z, asked_by=INFERENCE),
    Variant(_t_for_z, chosen_by=T_OR_Z, asked_by=INFERENCE),
    Variant(_standardising_with(0), chosen_by=DIVISOR, asked_by=STANDARDISES),
    Variant(_standardising_with(1), chosen_by=DIVISOR, asked_by=STANDARDISES),
)
