"""The tables of a linked LMS. They hold the state of a connection, so their rows do change."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from .facts import Stored


class PlatformRegistration(Stored):
    """A registration: all hosted Canvases share one issuer, so it takes the client id too."""

    __tablename__ = "platforms"

    id: Mapped[int] = mapped_column(primary_key=True, init=False)
    issuer: Mapped[str]
    client: Mapped[str]
    login_url: Mapped[str]
    token_url: Mapped[str]
    keys_url: Mapped[str]
    audience: Mapped[str]  # of our requests for a token, if it is not `token_url`
    deployments: Mapped[list[str]]  # with none, the first course that is linked gives it


class Context(Stored):
    """A course in the LMS. Only a linked one lets anybody in."""

    __tablename__ = "classrooms"

    id: Mapped[int] = mapped_column(primary_key=True, init=False)
    platform: Mapped[int] = mapped_column(ForeignKey("platforms.id"))
    deployment: Mapped[str]
    context: Mapped[str]
    title: Mapped[str]
    linked: Mapped[bool] = mapped_column(default=True)
    members_url: Mapped[str] = mapped_column(default="")
    columns_url: Mapped[str] = mapped_column(default="")
    fault: Mapped[str] = mapped_column(default="")  # of the last try at reading its members


class Account(Stored):
    """A student of one classroom, and who they are here."""

    __tablename__ = "accounts"

    id: Mapped[int] = mapped_column(primary_key=True, init=False)
    classroom: Mapped[int] = mapped_column(ForeignKey("classrooms.id"))
    subject: Mapped[str]
    name: Mapped[str]
    email: Mapped[str]
    person: Mapped[str]
    label: Mapped[str]  # the person's name, if they were made for this account
    doubts: Mapped[list[str]]  # who else they may be, until the teacher says
    active: Mapped[bool] = mapped_column(default=True)


class LineItem(Stored):
    """Where an assignment's grades go: a line item."""

    __tablename__ = "grade_columns"

    id: Mapped[int] = mapped_column(primary_key=True, init=False)
    classroom: Mapped[int] = mapped_column(ForeignKey("classrooms.id"))
    assignment: Mapped[str]
    url: Mapped[str]


class SentScore(Stored):
    """What the LMS is known to hold. What it should hold is computed, so nothing can be lost."""

    __tablename__ = "deliveries"

    column: Mapped[int] = mapped_column(ForeignKey("grade_columns.id"), primary_key=True)
    account: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True)
    tried: Mapped[datetime]
    score: Mapped[float]  # as it was last sent
    maximum: Mapped[float]
    confirmed: Mapped[bool]
    failures: Mapped[int]
    again: Mapped[datetime | None]  # not before
    error: Mapped[str]
