"""Reading one expression into a step."""

import ast
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from .calls import Call, call_step
from .operators import attribute, item, negation, operation, subscript
from .steps import UNKNOWN, Step, columns, constant, listed
from .vocabulary import USUAL_IMPORTS

MAX_UNROLLED = 12  # a loop over a longer list is read once, for any of its items
SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.And: "&",
    ast.Or: "|",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "==",
    ast.IsNot: "!=",
    ast.In: "isin",
    ast.NotIn: "isin",
}
BUILTINS = ("len", "sum", "min", "max", "float", "int", "str", "list", "abs")


class TooLong(Exception):
    """The code takes more reading than a hint is worth."""


@dataclass(frozen=True)
class Scope:
    """Where an expression stands: what its names mean, and the lines of its cell."""

    names: ChainMap[str, Step]
    lines: Sequence[str]

    def line(self, number: int | None) -> str:
        return self.lines[number - 1].strip() if number and number <= len(self.lines) else ""

    def inner(self) -> "Scope":
        return replace(self, names=self.names.new_child())


Function = Callable[[Sequence[Step], dict[str, Step]], Step]


class ExpressionReader:
    """Reads expressions, and keeps the functions and the plots that it meets."""

    def __init__(self, most_nodes: int) -> None:
        self.nodes_left = most_nodes
        self.functions: list[Function] = []  # a step named `function` has its position here
        self.drawings: list[Step] = []

    def spend(self) -> None:
        self.nodes_left -= 1
        if self.nodes_left < 0:
            raise TooLong

    def read(self, node: ast.expr | None, scope: Scope) -> Step:
        self.spend()
        if node is None:
            return constant(None)
        line = scope.line(node.lineno)
        match node:
            case ast.Constant(value):
                return constant(value, line)
            case ast.Name(name):
                return _meaning(name, scope)
            case ast.Attribute(owner, name):
                return attribute(self.read(owner, scope), name, scope.line(node.end_lineno))
            case ast.Subscript(owner, key):
                keys = key.elts if isinstance(key, ast.Tuple) else [key]
                line = scope.line(key.lineno)
                return subscript(self.read(owner, scope), self._all(keys, scope), line)
            case ast.Call():
                return self._call(node, scope)
            case ast.BinOp() | ast.BoolOp() | ast.Compare() | ast.UnaryOp():
                return self._operation(node, scope, line)
            case ast.List(members) | ast.Tuple(members) | ast.Set(members):
                return listed(self._all(members, scope), line)
        return self._compound(node, scope, line)

    def function(self, function: Function) -> Step:
        self.functions.append(function)
        return Step("function", value=len(self.functions) - 1)

    def bind(self, target: ast.expr, value: Step, scope: Scope) -> None:
        """Gives a name its value, or each of several names its part."""
        if isinstance(target, ast.Name):
            scope.names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for position, part in enumerate(target.elts):
                self.bind(part, item(value, position, scope.line(target.lineno)), scope)

    def _all(self, nodes: Sequence[ast.expr | None], scope: Scope) -> list[Step]:
        return [self.read(node, scope) for node in nodes]

    def _operation(self, node: ast.expr, scope: Scope, line: str) -> Step:
        def combine(op: ast.AST, left: Step, right: Step) -> Step:
            symbol = SYMBOLS.get(type(op), "unknown")
            step = operation(symbol, left, right, line, symbol)
            return negation(step, line) if isinstance(op, ast.NotIn) else step

        match node:
            case ast.BinOp(left, op, right):
                return combine(op, *self._all([left, right], scope))
            case ast.BoolOp(op, values):
                return reduce(lambda a, b: combine(op, a, b), self._all(values, scope))
            case ast.Compare(left, ops, others):
                sides = self._all([left, *others], scope)
                links = map(combine, ops, sides, sides[1:])
                return reduce(lambda a, b: combine(ast.And(), a, b), links)
            case ast.UnaryOp(ast.USub(), operand):
                return operation("*", self.read(operand, scope), constant(-1), line, "-")
            case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
                return negation(self.read(operand, scope), line)
        return UNKNOWN

    def _compound(self, node: ast.expr, scope: Scope, line: str) -> Step:
        match node:
            case ast.Slice(start, stop, stride):
                return Step("slice", tuple(self._all([start, stop, stride], scope)), line=line)
            case ast.Dict(keys, values):
                names = (str(key.value) for key in self._all(keys, scope))
                entries = dict(zip(names, self._all(values, scope), strict=True))
                return Step("dict", options=entries, line=line)
            case ast.IfExp(test, body, otherwise):
                return Step("either", tuple(self._all([body, otherwise, test], scope)), line=line)
            case ast.JoinedStr(parts):
                shown = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
                return Step("format", tuple(self._all(shown, scope)), line=line)
            case ast.Starred(value):
                return Step("unpacked", (self.read(value, scope),), line=line)
            case ast.Lambda(parameters, body):
                return self.function(
                    lambda given, named: self.read(
                        body, self.enter(parameters, given, named, scope)
                    )
                )
            case ast.ListComp(element, [loop]) | ast.GeneratorExp(element, [loop]):
                return listed(self._comprehension(element, loop, scope.inner()), line)
        return UNKNOWN

    def enter(
        self, parameters: ast.arguments, given: Sequence[Step], named: dict[str, Step], scope: Scope
    ) -> Scope:
        """The scope of a function's body, in one call."""
        inner = scope.inner()
        names = [parameter.arg for parameter in (*parameters.posonlyargs, *parameters.args)]
        defaults = self._all(parameters.defaults, scope)
        inner.names.update(dict.fromkeys(names, UNKNOWN))
        inner.names.update(zip(reversed(names), reversed(defaults), strict=False))
        inner.names.update(zip(names, given, strict=False), **named)
        return inner

    def _comprehension(
        self, element: ast.expr, loop: ast.comprehension, scope: Scope
    ) -> Iterator[Step]:
        for each in items_of(self.read(loop.iter, scope)):
            self.bind(loop.target, each, scope)
            value = self.read(element, scope)
            for condition in self._all(loop.ifs, scope):
                value = Step("filter", (value, condition), line=condition.line)
            yield value

    def _call(self, node: ast.Call, scope: Scope) -> Step:
        arguments = self._all(node.args, scope)
        keywords = {each.arg or "**": self.read(each.value, scope) for each in node.keywords}
        line = scope.line(node.func.end_lineno)
        if isinstance(node.func, ast.Attribute):
            owner, name = self.read(node.func.value, scope), node.func.attr
        elif isinstance(node.func, ast.Name) and node.func.id not in scope.names:
            owner, name = Step("library", value="builtins"), node.func.id
        else:
            callee = self.read(node.func, scope)
            if callee.name == "function":
                return self.functions[callee.value](arguments, keywords)
            if callee.name != "library":
                return Step("unknown", (callee, *arguments), line=line)
            path, _, name = callee.value.rpartition(".")
            owner = Step("library", value=path)
        if owner.name == "library":
            call = Call(name, line, arguments, keywords, path=owner.value)
        else:
            call = Call(name, line, [owner, *arguments], keywords)
        return self._library_call(call, scope)

    def _library_call(self, call: Call, scope: Scope) -> Step:
        if call.written == "query" and call.arguments[1:] and call.arguments[1].is_text:
            return self._query(call, scope)
        arguments = [self._applied(each, call.arguments[0]) for each in call.arguments]
        step = call_step(replace(call, arguments=arguments))
        if step.name == "draw" and step not in call.arguments:
            self.drawings.append(step)
        return step

    def _applied(self, argument: Step, subject: Step) -> Step:
        """A function that is handed to a library stands for what it gives for each item."""
        if argument.name != "function":
            return argument
        return self.functions[argument.value]([Step("each", (subject,))], {})

    def _query(self, call: Call, scope: Scope) -> Step:
        """`table.query("a > 1")` is `table[table.a > 1]`."""
        table, query = call.arguments[:2]
        inner = replace(scope.inner(), lines=[call.line])

        def as_python(word: re.Match[str]) -> str:
            text = word[0]
            if text[0] in "'\"" or text in ("and", "or", "not", "in", "True", "False"):
                return text
            if text[0] == "@":
                return text[1:]
            name = f"column_{word.start()}"
            inner.names[name] = columns(table, [text.strip("`")], call.line)
            return name

        words = r"'[^']*'|\"[^\"]*\"|`[^`]*`|(?<![\w.])@?[^\W\d]\w*"
        code = (
            re.sub(words, as_python, query.value[:500]).replace("&", " and ").replace("|", " or ")
        )
        try:
            condition = self.read(ast.parse(code.strip(), mode="eval").body, inner)
        except (SyntaxError, ValueError):
            condition = UNKNOWN
        return Step("filter", (table, condition), line=call.line)


def items_of(values: Step) -> Sequence[Step]:
    """What a loop's variable stands for: each item of a short list, or else any item."""
    if values.name == "list" and 0 < len(values.inputs) <= MAX_UNROLLED:
        return values.inputs
    if values.name == "enumerate" and values.inputs:
        return [listed([Step("position"), each]) for each in items_of(values.inputs[0])]
    return [Step("each", (values,), line=values.line)]


def _meaning(name: str, scope: Scope) -> Step:
    if name in scope.names:
        return scope.names[name]
    if name in USUAL_IMPORTS:
        return Step("library", value=USUAL_IMPORTS[name])
    if name in BUILTINS:
        return Step("library", value=f"builtins.{name}", written=name)
    return Step("unknown", value=name)
