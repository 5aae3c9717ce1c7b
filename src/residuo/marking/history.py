"""All that the store holds on one student's or one group's work, in the order that it happened."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from ..errors import UsageError
from ..integrations.submitted import replace_folder
from ..messages.staff import translate
from ..store.facts import Attempt, DueDate, Fact, GradeOverride, ManualScore, Source, Timing
from ..store.records import AssignmentRecords
from ..term import Term
from .decisions import named


def history(
    term: Term, records: AssignmentRecords, who: str, folder: Path | None
) -> list[tuple[str, str]]:
    """Each fact's time and description. `folder` gets the files of each attempt."""
    works, policy = named(term, records, who)[0], term.policy(records)
    counting = works[0].attempts
    people = {id for work in works for id in work.person.ids}
    owners = {id for person in works[0].members for id in person.ids} | {a.owner for a in counting}
    attempts = records.of(Attempt, *owners)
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
        return (
            f"{known.astimezone(zone):%Y-%m-%d %H:%M %Z}" if known else translate("history.unknown")
        )

    def events() -> Iterator[tuple[Fact, str]]:
        for a in attempts:
            listed = ", ".join([*a.files, *a.faults][:5]) or "–"
            number, origin = numbers[a.id], a.layout or "submitted/"
            yield (
                a,
                translate(
                    "history.counts" if a in counting else "history.attempt",
                    number=number,
                    origin=origin,
                    files=listed,
                ),
            )
        for t in records.of(Timing, *numbers):
            said = [translate("history.accepted")] * (t.source is Source.TEACHER)
            said += [translate(f"flag.{t.flag.name}")] if t.flag else []
            if said := said + [translate("history.handed_in", when=shown(t.at))] * bool(t.at):
                yield (
                    t,
                    translate(
                        "history.timing",
                        number=numbers[t.attempt],
                        said=", ".join(said),
                        source=t.source,
                    ),
                )
        for m in (m for m in records.of(ManualScore, *owners) if not m.alone or m.owner in people):
            score = translate("history.no_score") if m.score is None else f"{m.score:g}"
            details = (
                f" + {m.extra:g}" * bool(m.extra)
                + translate("history.alone", who=m.owner) * m.alone
            )
            yield m, f"{m.exercise}: {score}{details} ({m.author}) {m.comment}"
        for r in records.of(GradeOverride, *people):
            what = translate("history.excused" if r.excused else "history.no_ruling")
            what = what if r.total is None else translate("history.total", points=f"{r.total:g}")
            yield r, f"{r.person}: {what} ({r.author}) {r.reason}"
        for d in records.of(DueDate, *owners):
            until = translate("history.due" if d.until else "history.no_date", when=shown(d.until))
            yield d, f"{d.person}: {until} ({d.source})"

    ordered = sorted(events(), key=lambda event: event[0].recorded)
    return [(shown(fact.recorded), text.strip()) for fact, text in ordered]
