"""Which answers a rule reaches. One that reaches too far gives a wrong grade.

An answer has a *trait* for each way in which another answer can be the same as it. A rule keeps the
traits of the answers that it was made for, and reaches any answer that shares one. Traits are
digests, so a rule holds no student's work.
"""

import ast
import hashlib
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache

from ..judge.disclosure import POINTERS
from ..judge.results import Status, Verdict
from ..messages.phrases import Message
from ..sandbox.inside.source import UNPARSABLE
from .facts import Attempt, Basis, Grader, Rule

NAME_THE_EDIT = "calls.", "slip.at-function", "slip.at-variable", "slip.at-number", "slip.at-text"


class Sameness(StrEnum):
    """The ways in which two answers can be the same."""

    FILE = "file"  # the whole submission, whatever its files are called
    MISTAKE = "mistake"  # one that the grader lists
    DIAGNOSIS = "diagnosis"  # where each student's own data keep the values from being compared
    VALUES = "values"
    ANSWER = "answer"  # the code, with the values that it gave
    CODE = "code"  # alone, where other inputs keep the values from being compared


def rules_reaching(
    rules: Sequence[Rule], grader: Grader | None, attempt: Attempt, verdict: Verdict
) -> list[Rule]:
    """The newest first. No rule touches an answer that is right."""
    rules = [rule for rule in rules if rule.exercise == verdict.id]
    if not rules or not grader or verdict.status is Status.PASSED:
        return []
    traits, now = traits_of(attempt, verdict), basis_of(grader, verdict.id)
    has_own_data = verdict.variant is not None
    return [
        rule
        for rule in reversed(rules)
        if any(traits.get(each) in rule.traits[each] for each in matches(rule, now, has_own_data))
    ]


def matches(rule: Rule, now: Basis, has_own_data: bool = False) -> list[Sameness]:
    """Those by which it can still reach an answer, now that the exercise is as it is."""
    usable = {Sameness.FILE, Sameness.MISTAKE}
    if rule.basis.solution == now.solution:
        usable.add(Sameness.DIAGNOSIS)
        has_same_data, has_same_seed = rule.basis.data == now.data, rule.basis.seed == now.seed
        if has_same_data and (has_same_seed or not rule.is_of_function):
            usable |= {Sameness.VALUES, Sameness.ANSWER}
        if has_own_data or not has_same_data or not has_same_seed:
            usable.add(Sameness.CODE)
    return [each for each in Sameness if each in usable and rule.traits.get(each)]


@lru_cache(maxsize=1024)
def basis_of(grader: Grader, exercise: str) -> Basis:
    """The wording counts only for a typed answer, since it gives a choice's letters a meaning."""
    guide = (grader.guides or {}).get(exercise)
    task = [plain_code(guide.model)] if guide else []
    if guide and _is_typed(guide.model):
        task.append(guide.question)
    seed = grader.snapshot.config["Residuo"].get("seed") if grader.snapshot else None
    data = sorted(grader.data_digests or ())
    return Basis(solution=_digest(task), data=_digest(data), seed=_digest(seed))


def traits_of(attempt: Attempt, verdict: Verdict) -> dict[Sameness, str]:
    """Credit for a missing answer was for something else, so only its file can be the same."""
    traits = {Sameness.FILE: _digest(sorted(attempt.files.values()), attempt.faults)}
    if verdict.status is Status.NOT_ATTEMPTED:
        return traits
    outline = [*_outline(verdict)]
    if _is_explained_by_its_mistake(verdict):
        traits[Sameness.MISTAKE] = _digest(verdict.mistake, outline)
    if diagnosis := _diagnosis(verdict):
        traits[Sameness.DIAGNOSIS] = _digest(diagnosis, outline)
    # Values are the same only on the same data.
    values = verdict.signature if verdict.variant is None else (verdict.signature, verdict.variant)
    if verdict.signature:
        traits[Sameness.VALUES] = _digest(values, outline)
    if code := plain_code(verdict.answer):
        traits[Sameness.ANSWER] = _digest(code, values, outline)
        traits[Sameness.CODE] = _digest(code, bool(verdict.signature), outline)
    return traits


def fault_of(verdict: Verdict, is_code_telling: bool = True) -> object:
    """Equal for answers with one mistake, one unexplained result or one reason to wait.

    On a student's own data, a result is known by its diagnosis or else by its code, if that
    `is_code_telling` of the mistake.
    """
    if verdict.variant is None or verdict.mistake:
        return verdict.mistake or verdict.signature or (verdict.status, verdict.message)
    if not verdict.signature:
        return verdict.status, verdict.message
    if diagnosis := _diagnosis(verdict):
        return diagnosis
    code = plain_code(verdict.answer)
    if is_code_telling and not _is_typed(code):
        return code, *_outline(verdict)
    return verdict.signature, verdict.variant


@lru_cache(maxsize=16384)
def plain_code(code: str) -> str:
    """Without comments, docstrings or layout. What is not Python stays as it was written."""
    try:
        tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
                node.body = node.body[1:]
        return ast.unparse(tree)
    except UNPARSABLE:
        return code.strip()


def _outline(verdict: Verdict) -> Iterator[object]:
    """What must be equal too: the reason for a review or an error, and which parts are right."""
    is_explained = verdict.score is not None and (verdict.signature or verdict.mistake)
    for phrase in verdict.message:
        if phrase.code.startswith(("part.", "passed", "ruled-out")):
            yield phrase.code, phrase.details
        elif not is_explained and not phrase.code.startswith(POINTERS):
            yield phrase.code


def _diagnosis(verdict: Verdict) -> Message:
    """What accounts for the whole of a wrong result on a student's own data, if anything does.

    That is its relation to the right one, or else the one small edit that puts it right: by what
    is wrong, if that can be named, and otherwise by its line.
    """
    is_in_part = _phrases(verdict, "part.", "within")
    if verdict.variant is None or verdict.score is None or verdict.mistake or is_in_part:
        return ()
    if relation := _phrases(verdict, "relation-"):
        return relation
    if not _phrases(verdict, "slip.line"):
        return ()
    return _phrases(verdict, *NAME_THE_EDIT) or _phrases(verdict, "slip.")


def _phrases(verdict: Verdict, *starts: str) -> Message:
    return tuple(phrase for phrase in verdict.message if phrase.code.startswith(starts))


def _is_explained_by_its_mistake(verdict: Verdict) -> bool:
    """A call that is ruled out hides whether the result is right. So does one part of several."""
    codes = [phrase.code for phrase in verdict.message]
    has_other_faults = not verdict.signature and any(code.startswith("part.") for code in codes)
    return bool(verdict.mistake) and not has_other_faults and "ruled-out" not in codes


def _is_typed(solution: str) -> bool:
    try:
        nodes = ast.walk(ast.parse(solution))
    except UNPARSABLE:
        return False
    return not any(isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) for node in nodes)


def _digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
