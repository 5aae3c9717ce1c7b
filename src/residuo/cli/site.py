"""Commands for the site: running it, letting people in, and what they see there."""

import json as json_text
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..course.folder import CONFIG
from ..errors import UsageError
from ..messages.staff import translate
from ..text.hosts import DEFAULT_PORT
from . import show
from .options import CORES, Assignment, Jobs, Json, Scheduler, here, opened

if TYPE_CHECKING:
    from ..server.links import Invitation
    from ..term import Term

app = typer.Typer()
Invited = StrEnum("Invited", "student assistant teacher")


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="Any but this machine's own needs --url.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = DEFAULT_PORT,
    url: Annotated[
        str | None, typer.Option(metavar="PUBLIC", help="The https address of your proxy.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the site.")] = True,
    container: Annotated[
        bool,
        typer.Option("--container", help="In a container whose port is published on 127.0.0.1."),
    ] = False,
    jobs: Jobs = CORES,
    scheduler: Scheduler = None,
) -> None:
    """Run the course's site until Ctrl-C. In an empty folder, it offers to start a course."""
    from ..course.scaffold import holds_course
    from ..web.server import Address, serve

    has_course = holds_course(Path.cwd())
    if has_course:
        here()

    def announce(link: str | None) -> None:
        if not link:
            print(translate("terminal.serve.no_link"), flush=True)
            return
        print(translate("terminal.serve.link", link=link), flush=True)
        if not has_course:
            show.remarks([translate("no_course.offer")])
        show.remarks([translate("terminal.serve.private")])
        if browser:
            typer.launch(link)

    serve(Path.cwd(), Address.checked(host, port, url, container), jobs, scheduler, announce)


@app.command()
def invite(
    people: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PERSON]...", help="By default, the whole roster."),
    ] = None,
    role: Annotated[Invited, typer.Option()] = Invited.student,
    json: Json = False,
    revoke: Annotated[bool, typer.Option("--revoke", help="End their links instead.")] = False,
    section: Annotated[
        list[str] | None,
        typer.Option(help="An assistant grades only this one. It may be repeated."),
    ] = None,
    all_sections: Annotated[
        bool, typer.Option("--all-sections", help="An assistant grades the whole class again.")
    ] = False,
) -> None:
    """Make personal links to the site. Assistants grade; teachers do everything."""
    from ..server import links
    from ..store.facts import Role

    if revoke and not people:
        raise UsageError(translate("terminal.option.revoke"))
    sections = _sections_to_give(section, all_sections)
    with opened(here()) as term:
        if revoke:
            made = []
            for name in people or ():
                links.revoke(term, name)
        else:
            made = links.invite(term, people or [], Role(role), sections)
        lines = [_invitation_line(term, each) for each in made]
    if json:
        print(json_text.dumps([each._asdict() for each in made], indent=1))
    elif revoke:
        show.say(translate("terminal.invite.revoked"))
    else:
        show.say_all(lines)


def _sections_to_give(named: list[str] | None, all_sections: bool) -> list[str] | None:
    """None leaves an assistant's as they are."""
    if named and all_sections:
        raise UsageError(translate("terminal.option.sections"))
    return [] if all_sections else named


def _invitation_line(term: "Term", made: "Invitation") -> str:
    from ..server.links import Visitor, sections_of

    sections = sections_of(term.store, Visitor(made.person, made.role))
    role = translate(f"terminal.role.{made.role}")
    if sections:
        role = translate("terminal.invite.limited", role=role, sections=", ".join(sections))
    return f"{made.person} ({role}): {made.link}"


@app.command()
def publish(
    assignment: Assignment,
    undo: Annotated[bool, typer.Option("--undo", help="Hide it again.")] = False,
) -> None:
    """Show students their whole feedback, and send the grades to a linked LMS."""
    from ..reports import publishing
    from ..store.facts import Source
    from ..sync.opening import current, write_copies

    with opened(here(assignment)) as term:
        records = current(term, assignment)
        if undo:
            publishing.withhold(records, Source.TEACHER)
        else:
            publishing.publish(term, records, term.student_grades(records), Source.TEACHER)
        write_copies(term, records)
    show.say(
        translate("terminal.publish.undone" if undo else "terminal.publish.done", name=assignment)
    )
    if not undo:
        from ..server.lti.outbox import send_now

        show.remarks(send_now(Path.cwd(), assignment))


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A new .zip, outside the course.")]) -> None:
    """Copy the whole course, even while its site runs. To restore it, unzip the copy."""
    from ..lifecycle.backup import back_up

    damaged = back_up(here(), Path.cwd() / CONFIG, file)
    show.say(translate("terminal.backup.done", path=file))
    show.remarks(damaged)
    if damaged:
        raise typer.Exit(1)


@app.command()
def similar(
    assignment: Assignment,
    json: Json = False,
    section: Annotated[
        str | None, typer.Option(help="Only pairs with one of its students.")
    ] = None,
) -> None:
    """List work that is too alike to be chance. It changes no score."""
    from ..reports.similar.exercise import REFERENCE
    from ..reports.similar.finding import find_similar

    with opened(here(assignment)) as term:
        found = find_similar(assignment, term)
        if section is not None:
            wanted, person = [term.roster.section_called(section)], term.roster.person
            found = [m for m in found if any(person(id).is_in(wanted) for id in m.owners)]
    if json:
        items = [
            {
                "students": [id for id in match.owners if id != REFERENCE],
                "exercises": match.exercises,
                "reference": REFERENCE in match.owners,
                "evidence": round(match.evidence),
            }
            for match in found
        ]
        print(json_text.dumps(items, indent=1))
    elif found:
        rows = [
            (
                *(
                    term.roster.name_of(id) or translate("terminal.similar.reference")
                    for id in m.owners
                ),
                ", ".join(m.exercises),
            )
            for m in found
        ]
        show.table(["student", "is_like", "in"], rows)
        show.say(translate("terminal.similar.evidence"))
    else:
        show.say(translate("terminal.similar.none"))
