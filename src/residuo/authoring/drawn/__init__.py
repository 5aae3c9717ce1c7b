"""Recognising data in what a notebook drew, however it was drawn."""

from .distributions import are_quantiles, qq_pairs, shows_box, shows_histogram
from .grids import shows_matrix
from .marks import is_labelled, is_legible, traces
from .scatters import scatter_units, shows_scatter
from .units import columns_of

__all__ = [
    "are_quantiles",
    "columns_of",
    "is_labelled",
    "is_legible",
    "qq_pairs",
    "scatter_units",
    "shows_box",
    "shows_histogram",
    "shows_matrix",
    "shows_scatter",
    "traces",
]
