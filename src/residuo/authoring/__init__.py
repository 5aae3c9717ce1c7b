"""Everything that a grader may import from the engine; docs/suites.md is the guide."""

from ..compare.comparison import compare, same
from ..compare.containers import as_array, as_mapping, as_parts
from ..compare.drawn import same_points
from ..compare.problems import Wrong
from ..protocol.projections import Model, Panel
from .dataset import Dataset
from .drawn.distributions import shows_box, shows_histogram
from .drawn.grids import shows_matrix
from .drawn.plotted import is_legible, traces
from .drawn.quantiles import are_quantiles, qq_pairs
from .drawn.rows import is_slice
from .drawn.scatters import scatter_units, shows_scatter
from .drawn.units import columns_of, stretched
from .exercises import Exercise, choice, function, item, marked, plot, variable, written
from .per_student import is_per_student

__all__ = [
    "Dataset",
    "Exercise",
    "Model",
    "Panel",
    "Wrong",
    "are_quantiles",
    "as_array",
    "as_mapping",
    "as_parts",
    "choice",
    "columns_of",
    "compare",
    "function",
    "is_legible",
    "is_per_student",
    "is_slice",
    "item",
    "marked",
    "plot",
    "qq_pairs",
    "same",
    "same_points",
    "scatter_units",
    "shows_box",
    "shows_histogram",
    "shows_matrix",
    "shows_scatter",
    "stretched",
    "traces",
    "variable",
    "written",
]
