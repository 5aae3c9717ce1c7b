"""The ways in which a task may let a plot differ from the solution's."""

from enum import StrEnum, auto


class Freedom(StrEnum):
    """Something that the task leaves to the student. A suite's plots have none."""

    # Kinds of plot that may stand in for another that shows the same data.
    BARS = auto()
    PIE = auto()
    HISTOGRAM = auto()
    DENSITY = auto()
    BOX = auto()
    VIOLIN = auto()
    STRIP = auto()
    CUMULATIVE = auto()
    QUANTILES = auto()
    SCATTER = auto()
    CELLS = auto()  # pairs of values, counted in hexagons or squares
    CONTOURS = auto()

    SHARES = auto()  # bars may show proportions for counts, or counts for proportions
    NO_MARGINS = auto()  # the distributions beside a scatter may be left out
    NO_LINE = auto()  # so may a line through it
    NO_GROUPS = auto()  # and its colours
    AXES = auto()  # either variable of a scatter may go on either axis
    UNCLEAR_AXES = auto()  # "a vs b" is read both ways, so a person decides
    DATA = auto()  # the student chooses what to plot, so a person decides
    NO_PLOT = auto()  # the task does not ask for one, so a person judges any other answer

    # Libraries that the task does not rule out by asking for another.
    MATPLOTLIB = auto()
    PANDAS = auto()
    SEABORN = auto()
    PLOTLY = auto()
