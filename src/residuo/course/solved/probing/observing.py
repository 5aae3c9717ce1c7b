"""From the survey of a draft to a probe that observes what the answer itself gives, and no more.

In `print(model.predict(x).round(2))` that is `model.predict(x)`. The rest could fail on a right
answer that comes in another container.
"""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from ....inspection.probes import NOTHING, OBSERVE, PLAIN, SURVEY, observing_calls
from .members import Members
from .surveying import calling, only_shows

INSTANCE = "_instance"


def observing(draft: str, survey: Any, members: Members) -> str:
    """The probe's code. `survey` is the draft's result on the teacher's answer."""
    tree = ast.parse(draft)
    calls = observing_calls(tree)
    seen = [survey] if len(calls) == 1 else survey
    kinds = [each if isinstance(each, tuple) else (each,) for each in seen]
    return ast.unparse(_Reducer(tree, dict(zip(calls, kinds, strict=True)), members).visit(tree))


def is_text_label(label: str) -> bool:
    """Whether that part of a probe's result is the text that an object is written as."""
    return label.endswith(f"({INSTANCE})")


class _Reducer(ast.NodeTransformer):
    """Takes each survey away, or makes an observation of it."""

    def __init__(self, tree: ast.AST, kinds: dict[Any, Sequence[str]], members: Members) -> None:
        self.kinds, self.members = kinds, members
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        self.read = {name.id for name in names if isinstance(name.ctx, ast.Load)}

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """A block may be left with nothing to do."""
        super().generic_visit(node)
        if getattr(node, "body", None) == []:
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if not _is_survey(node):
            return self.generic_visit(node)
        is_observed = self._is_plain(node) and self._touches_answer(node)
        value = self.visit(node.args[0])
        return calling(OBSERVE, value) if is_observed else value

    def visit_Expr(self, node: ast.Expr) -> Any:
        if _is_survey(node.value) or only_shows(node.value) or not isinstance(node.value, ast.Call):
            return self._observations_in(node)
        return self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> Any:
        """With other inputs, what it asserts need not hold."""
        return self._observations_in(node.test)

    def visit_Assign(self, node: ast.Assign) -> Any:
        is_unused = all(
            getattr(each, "id", None) not in (None, *self.read) for each in node.targets
        )
        if is_unused and any(_surveys_in(node)):
            return self._observations_in(node.value)
        return self.generic_visit(node)

    def _observations_in(self, node: ast.AST) -> list[ast.stmt]:
        """A statement for each outermost expression that works on the answer itself."""
        statements: list[ast.stmt] = []
        for survey in self._touching(node):
            shown = self._shown_by_instance(survey)
            is_idle = isinstance(survey.args[0], ast.Name) and not self._is_plain(survey)
            value = self.visit(survey)
            if shown:
                statements += ast.parse(f"{INSTANCE} = {ast.unparse(value)}").body
                statements += (ast.parse(f"{OBSERVE}({each})").body[0] for each in shown)
            elif not is_idle:
                statements.append(ast.Expr(value))
        return statements

    def _touching(self, node: ast.AST) -> Iterator[ast.Call]:
        for survey in _surveys_in(node):
            if self._touches_answer(survey):
                yield survey
            else:
                yield from self._touching(survey.args[0])

    def _shown_by_instance(self, survey: ast.Call) -> list[str]:
        """Code for the attributes and the text that students were asked to give such an object."""
        kinds = [kind.split() for kind in self.kinds[survey]]
        if not kinds:
            return []
        always_there = set.intersection(*(set(kind[1:]) for kind in kinds))
        asked = sorted(filter(self.members.is_asked_attribute, always_there))
        shown = [f"{INSTANCE}.{attribute}" for attribute in asked]
        if all(kind[0] == self.members.name for kind in kinds):
            shown += [f"{function}({INSTANCE})" for function in self.members.asked_texts]
        return shown

    def _is_plain(self, survey: ast.Call) -> bool:
        return set(self.kinds[survey]) - {NOTHING} == {PLAIN}

    def _touches_answer(self, survey: ast.Call) -> bool:
        """Whether it holds the answer or works on it, and not only on data that came of it."""
        inner = list(_surveys_in(survey.args[0]))
        return not inner or any(map(self._is_object, inner))

    def _is_object(self, survey: ast.Call) -> bool:
        return bool(set(self.kinds[survey]) - {NOTHING, PLAIN}) and self._touches_answer(survey)


def _is_survey(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == SURVEY


def _surveys_in(node: Any) -> Iterator[ast.Call]:
    """The outermost ones."""
    if _is_survey(node):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _surveys_in(child)
