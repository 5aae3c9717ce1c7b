"""Where the chance in each cell's result comes from, by the names that the cells read."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from ...code import parsed
from ..notebook import SolutionCell
from ..steps import SolutionStep
from .seeds import NAMES_DRAWS, SEED_OF_A_GENERATOR, reseeded


class Origin(Enum):
    """A place at which random numbers are drawn."""

    ANSWER = auto()  # an earlier answer with a name, so that the student's own value is known
    WORKING = auto()  # any other value that an earlier exercise makes
    HANDOUT = auto()  # a given cell, which draws the same for all until a student draws before it


@dataclass(frozen=True)
class Randomness:
    """What chance has to do with one cell."""

    draws: bool
    is_seeded: bool  # students who make the solution's draws get its numbers
    inherited: frozenset[Origin]


def randomness_of(
    steps: Sequence[SolutionStep], answers: Mapping[int, Collection[str]], told: Collection[str]
) -> dict[int, Randomness]:
    """By cell. `answers` has the variables that each exercise asks for, and `told` the seeds."""
    found = {}
    origins: dict[str, frozenset[Origin]] = defaultdict(frozenset)
    is_seeded = False  # by a seed that students have
    is_undisturbed = False  # no exercise has drawn since a given cell set a seed
    drawing_exercises = set()  # by one of their earlier cells
    for step in steps:
        cell, source = step.cell, parsed(step.cell.source)
        seedings = [text for _, text in SEED_OF_A_GENERATOR.findall(cell.source)]
        if seedings:
            is_undisturbed = cell.is_given and all(seedings)
            is_seeded = is_undisturbed or any(seed in text for seed in told for text in seedings)
        draws = _draws(step, told) or bool(cell.tag and cell.tag.id in drawing_exercises)
        if draws and cell.part_of:
            drawing_exercises.add(cell.part_of)
        is_undisturbed &= cell.is_given or not draws
        inherited = frozenset().union(*(origins[name] for name in source.inputs))
        found[cell.number] = Randomness(draws=draws, is_seeded=is_seeded, inherited=inherited)
        for name in source.changes():
            origins[name] = inherited
            if draws and not is_undisturbed:
                origins[name] |= {_origin(cell, name, answers)}
    return found


def _origin(cell: SolutionCell, name: str, answers: Mapping[int, Collection[str]]) -> Origin:
    if cell.is_given:
        return Origin.HANDOUT
    return Origin.ANSWER if name in answers.get(cell.number, ()) else Origin.WORKING


def _draws(step: SolutionStep, told: Collection[str]) -> bool:
    """Plots draw at random for their jitter and their bands, which are no part of an answer."""
    code = step.cell.source
    if not step.cell.is_given and reseeded(code, told) != code:
        return True
    return step.ran.used_a_generator and (not step.ran.panels or bool(NAMES_DRAWS.search(code)))
