"""The line by which other commands mention an upgrade."""

from contextlib import suppress
from pathlib import Path

from ...course import bundled
from ...messages.staff import translate
from .journal import is_cut_short
from .plan import Plan, last_offer, obstacle


def upgrade_notice(root: Path) -> str | None:
    with suppress(OSError):  # a file that cannot be read stops only the commands that need it
        if is_cut_short(root):
            return translate("terminal.upgrade.cut_short")
        if bundled.digest(bundled.shipped()) not in last_offer(root) and not obstacle(root):
            plan = Plan.read(root)
            if plan.changes or plan.unsettled:
                return translate("terminal.upgrade.available")
    return None
