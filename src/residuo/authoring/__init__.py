"""Everything that a grader may import from the engine; docs/authoring.md is the guide."""

from ..compare.comparison import as_array, as_mapping, as_parts, compare, same
from ..compare.drawn import same_points
from ..compare.problems import Wrong
from ..compare.projections import Model, Panel
from .dataset import Dataset
from .exercises import Exercise, choice, function, plot, variable, written

__all__ = [
    "Dataset",
    "Exercise",
    "Model",
    "Panel",
    "Wrong",
    "as_array",
    "as_mapping",
    "as_parts",
    "choice",
    "compare",
    "function",
    "plot",
    "same",
    "same_points",
    "variable",
    "written",
]
