"""The line by which other commands mention an upgrade."""

from contextlib import suppress
from pathlib import Path

from ...course import bundled
from .journal import is_cut_short
from .plan import Plan, last_offer, obstacle

CUT_SHORT = "An upgrade was cut short. Finish it with `residuo upgrade`, or add --undo to go back."


def upgrade_notice(root: Path) -> str | None:
    with suppress(OSError):  # a file that cannot be read stops only the commands that need it
        if is_cut_short(root):
            return CUT_SHORT
        if bundled.digest(bundled.shipped()) not in last_offer(root) and not obstacle(root):
            plan = Plan.read(root)
            if plan.changes or plan.unsettled:
                return (
                    "This Residuo has newer files for the course's bundled assignments. "
                    "`residuo upgrade --dry-run` shows what they would change."
                )
    return None
