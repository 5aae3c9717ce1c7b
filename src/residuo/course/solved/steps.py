"""What a run of a solved notebook reports. It comes from the sandbox, so its shape is checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, InstanceOf

from ...protocol.encoding import Malformed, decode
from ...protocol.projections import Opaque, Panel
from ...protocol.records import Shown
from .notebook import SolutionCell


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")


class StatementReply(Reply):
    """How one statement left the names that it has."""

    changes: tuple[str, ...]  # those that it assigned or changed in place
    objects: tuple[str, ...]  # those that then held anything but plain data
    values: dict[str, str]  # encoded, of those that were asked for


class CellReply(Reply):
    statements: tuple[StatementReply, ...] = ()
    error: str = Field(default="", max_length=1000)  # the first, in one line
    panels: tuple[InstanceOf[Panel], ...] = ()
    shown: tuple[InstanceOf[Shown], ...] = ()
    drew_at_random: bool = False  # from a generator that the whole process shares
    used_a_generator: bool = False  # that one or any other


class Value(Reply):
    """What a name held at one moment."""

    encoded: str
    type_name: str
    is_data: bool  # not a function, a class or a module
    is_drawing: bool
    can_predict: bool  # it is a model, and not a class of models
    shape: tuple[int, ...] | None  # of a table, a series or an array
    columns: tuple[str, ...] | None  # of a table
    digests: tuple[int, ...] = ()  # of each of those columns

    def plain(self) -> Any:
        return plain(self.encoded)


class Parameter(Reply):
    name: str
    kind: int  # as `inspect.Parameter` numbers them
    default: str | None = None  # encoded
    default_text: str = ""


class RecordedFunction(Reply):
    """A function that an exercise's cell defines, and how the notebook calls it."""

    parameters: tuple[Parameter, ...]
    calls: tuple[str, ...]  # the arguments of each, encoded
    count: int  # with the calls that were not recorded
    is_generator: bool  # it gives its results one by one, perhaps without end
    is_typed: bool  # it returns a value that no code computed


class CallReply(Reply):
    error: str = Field(default="", max_length=1000)
    encoded: str = ""
    changed_arguments: bool = False


@dataclass
class SolutionStep:
    """One cell of a run."""

    cell: SolutionCell
    task: str = ""  # the text and the comments that ask for it
    ran: CellReply = field(default_factory=CellReply)
    before: dict[str, Value] = field(default_factory=dict)  # the data that it names
    after: dict[str, Value] = field(default_factory=dict)  # all that it names
    functions: dict[str, RecordedFunction] = field(default_factory=dict)  # those that it defines


def plain(encoded: str) -> Any:
    try:
        return decode(encoded)
    except Malformed:
        return Opaque("TooBig")


def plain_values(values: Mapping[str, Value]) -> dict[str, Any]:
    return {name: value.plain() for name, value in values.items()}
