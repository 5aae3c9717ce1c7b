"""All that the store holds on one student's or one group's work, in the order that it happened."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from ..errors import UsageError
from ..lms.submitted import replace_folder
from ..messages.staff import told
from ..store.facts import Attempt, DueDate, Fact, Mark, Ruling, Source, Timing
from ..store.ledger import Ledger
from .marking import named
from .term import Term


def history(term: Term, ledger: Ledger, who: str, folder: Path | None) -> list[tuple[str, str]]:
    """Each fact's time and description. `folder` gets the files of each attempt."""
    works, policy = named(term, ledger, who)[0], term.policy(ledger)
    counting = works[0].attempts
    people = {id for work in works for id in work.person.ids}
    owners = {id for person in works[0].members for id in person.ids} | {a.owner for a in counting}
    attempts = ledger.of(Attempt, *owners)
    numbers = {attempt.id: number for number, attempt in enumerate(attempts, 1)}
    if folder:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise UsageError(f"{folder} already exists and is not empty. Choose a new folder.")
        for attempt in attempts:
            files = {name: term.store.file(digest) for name, digest in attempt.files.items()}
            replace_folder(folder / str(numbers[attempt.id]), files, None)

    def shown(moment: datetime | None) -> str:
        known = policy.moment(moment)
        zone = policy.zone or UTC
        return f"{known.astimezone(zone):%Y-%m-%d %H:%M %Z}" if known else told("history.unknown")

    def events() -> Iterator[tuple[Fact, str]]:
        for a in attempts:
            listed = ", ".join([*a.files, *a.faults][:5]) or "–"
            number, origin = numbers[a.id], a.layout or "submitted/"
            yield (
                a,
                told(
                    "history.counts" if a in counting else "history.attempt",
                    number=number,
                    origin=origin,
                    files=listed,
                ),
            )
        for t in ledger.of(Timing, *numbers):
            said = [told("history.accepted")] * (t.source is Source.TEACHER)
            said += [told(f"flag.{t.flag.name}")] if t.flag else []
            if said := said + [told("history.handed_in", when=shown(t.at))] * bool(t.at):
                yield (
                    t,
                    told(
                        "history.timing",
                        number=numbers[t.attempt],
                        said=", ".join(said),
                        source=t.source,
                    ),
                )
        for m in (m for m in ledger.of(Mark, *owners) if not m.alone or m.owner in people):
            score = told("history.no_score") if m.score is None else f"{m.score:g}"
            details = (
                f" + {m.extra:g}" * bool(m.extra) + told("history.alone", who=m.owner) * m.alone
            )
            yield m, f"{m.exercise}: {score}{details} ({m.author}) {m.comment}"
        for r in ledger.of(Ruling, *people):
            what = told("history.excused" if r.excused else "history.no_ruling")
            what = what if r.total is None else told("history.total", points=f"{r.total:g}")
            yield r, f"{r.person}: {what} ({r.author}) {r.reason}"
        for d in ledger.of(DueDate, *owners):
            until = told("history.due" if d.until else "history.no_date", when=shown(d.until))
            yield d, f"{d.person}: {until} ({d.source})"

    ordered = sorted(events(), key=lambda event: event[0].recorded)
    return [(shown(fact.recorded), text.strip()) for fact, text in ordered]
