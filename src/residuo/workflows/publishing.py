"""Showing students their whole feedback, or hiding it again."""

from collections.abc import Sequence

from ..messages.staff import told
from ..store.facts import Publication
from ..store.ledger import Ledger
from ..store.standings import Standing
from .export import require_current
from .term import Term


def publish(term: Term, ledger: Ledger, standings: Sequence[Standing], author: str) -> None:
    require_current(term, ledger, standings)
    if not ledger.published:
        ledger.add(Publication(author=author, shown=True))
    if waiting := sum(bool(each.waiting) for each in standings):
        term.tell(told("publish.waiting", n=waiting), attention=True)


def withhold(ledger: Ledger, author: str) -> None:
    if ledger.published:
        ledger.add(Publication(author=author, shown=False))
