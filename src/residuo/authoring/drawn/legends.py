"""Whether a legend gives one series the name of another."""

from collections.abc import Sequence
from math import isclose

from ...compare.labels import plain
from ...protocol.projections import Panel


def has_false_legend(panels: Sequence[Panel], reference: Panel) -> bool:
    """Whether a name of the solution's legend is only ever given to another of its series.

    Names in other words, and series in other units, prove nothing.
    """
    wanted = _means_by_name(reference)
    legends = [_means_by_name(panel) for panel in panels]
    for name, right in wanted.items():
        named = [legend[name] for legend in legends if name in legend]
        names_its_own = any(isclose(mean, right) for mean in named)
        names_another = any(isclose(mean, other) for mean in named for other in wanted.values())
        if names_another and not names_its_own:
            return True
    return False


def _means_by_name(panel: Panel) -> dict[str, float]:
    """Names with a number are left out, since clusters may be numbered in any order."""
    entries = zip(panel.legend, panel.legend_means, strict=True)
    return {plain(name): mean for name, mean in entries if not any(map(str.isdigit, name))}
