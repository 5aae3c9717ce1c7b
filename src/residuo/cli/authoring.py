"""Commands that make a course and its assignments."""

from typing import Annotated

import typer

from ..run.guards import launcher_for
from . import show
from .options import CORES, Assignments, Jobs, here

app = typer.Typer()


@app.command()
def verify(
    assignments: Assignments = None,
    seeds: Annotated[int, typer.Option(min=0, help="Also try this many other course seeds.")] = 0,
    jobs: Jobs = CORES,
) -> None:
    """Prove the graders against reference, blank, alternatives and mistakes."""
    course = here()
    for name in assignments or ():
        course.require(name, course.assignments)
    names, proofs = assignments or course.assignments, []
    with launcher_for(course, own_code=True) as launcher, show.progress("Verifying") as advance:
        from ..verify.proof import verify

        for done, name in enumerate(names):
            advance(done, len(names))
            proofs.append(verify(course, name, launcher, jobs, seeds))
    show.table(
        ["Assignment", "Exercises", "Points", "Alternatives", "Mistakes", "Faults"],
        [(p.assignment, p.exercises, f"{p.points:g}", p.alternatives, p.mistakes, len(p.faults)) for p in proofs],
    )
    faults = [fault for proof in proofs for fault in proof.faults]
    for fault in faults:
        show.out.print(fault)
    raise typer.Exit(1 if faults else 0)
