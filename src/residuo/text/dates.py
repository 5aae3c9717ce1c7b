"""Dates as people and Moodle write them, in English or Spanish."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from dateutil import parser, tz

from ..messages.staff import translate

_MONTHS = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
_DAYS = "lunes martes miércoles miercoles jueves viernes sábado sabado domingo"
_ZONE = re.compile(
    r"\s(?P<name>[A-Za-z]+/[A-Za-z][\w/+-]*)$"
    r"|(?:(?<![a-z])(?:UTC|GMT|Z)|(?P<time>:\d\d(?:\.\d+)?(?:\s*[ap]m)?)(?=\s*[+-]))"
    r"\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$",
    re.IGNORECASE,
)


class _Bilingual(parser.parserinfo):
    JUMP = (*parser.parserinfo.JUMP, *f"de del las la hrs {_DAYS}".split())
    MONTHS = tuple(
        (*english, spanish, spanish[:3])
        for english, spanish in zip(parser.parserinfo.MONTHS, _MONTHS.split(), strict=True)
    )


def parse_moment(text: str, zone: tzinfo | None) -> datetime:
    """The one moment that the text can mean, or a ValueError that says why there is none."""
    moment = parse_clock(text)
    zone = moment.tzinfo or zone
    if zone is None:
        raise ValueError(translate("date.no_zone", text=repr(text)))
    moment = moment.replace(tzinfo=zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        twice = tz.datetime_exists(moment)
        raise ValueError(
            translate("date.twice" if twice else "date.never", text=repr(text), zone=zone)
        )
    return moment


def parse_deadline(text: str, zone: tzinfo | None) -> datetime:
    """The last second that is in time: a minute counts whole, unless the text states seconds."""
    moment = parse_moment(text, zone)
    states_seconds = re.search(r"\d:\d\d:\d\d", text)
    return moment if states_seconds else whole_minute(moment)


def whole_minute(deadline: datetime) -> datetime:
    """The last second of a deadline that seems to have been stated to the minute."""
    return deadline if deadline.second else deadline.replace(second=59)


def zone_taken(text: str, zone: tzinfo | None) -> str:
    """The name of the zone in which a date is read, or empty if it names one of its own."""
    return str(zone) if zone and not parse_clock(text).tzinfo else ""


def parse_clock(text: str) -> datetime:
    """With a zone only if the text names one. A date with no time means the end of that day."""
    local, zone = " ".join(text[:200].split()), None
    local = re.sub(r"(?i)(?<![a-z])([ap])\.? ?m\b\.?", r"\1m", local).replace(" a la", " la")
    if match := _ZONE.search(local):
        offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
        offset *= -1 if match["sign"] == "-" else 1
        zone = named_zone(match["name"]) if match["name"] else timezone(offset)
        local = local[: match.start()] + (match["time"] or "")
    return _wall_clock(local, text[:200]).replace(tzinfo=zone)


def parse_timestamp(content: bytes) -> datetime | None:
    """The time in nbgrader's timestamp.txt, which is in UTC unless it says otherwise."""
    text = content[:100].decode("utf-8-sig", errors="replace").strip()
    return parse_moment(text, UTC).astimezone(UTC) if text else None


def named_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(translate("date.unknown_zone", name=repr(name))) from None


@lru_cache(maxsize=1024)  # the settings' dates are read for every grade
def _wall_clock(local: str, text: str) -> datetime:
    def read(default: datetime, dayfirst: bool = False) -> datetime:
        return parser.parse(
            local, _Bilingual(), default=default, dayfirst=dayfirst, tzinfos=_refuse_abbreviation
        )

    try:
        moment, other = read(datetime(2000, 1, 1)), read(datetime(2004, 3, 3, 1))
        swapped = moment if re.match(r"\d{4}", local) else read(datetime(2000, 1, 1), True)
    except LookupError as error:
        raise ValueError(translate("date.several_zones", text=repr(text), zone=error)) from error
    except (ValueError, OverflowError) as error:
        raise ValueError(translate("date.unreadable", text=repr(text))) from error
    if (
        moment.date() != other.date()
        or str(moment.year) not in local
        or not 1970 <= moment.year < 9000
    ):
        raise ValueError(translate("date.incomplete", text=repr(text)))
    if moment != swapped:
        raise ValueError(
            translate("date.ambiguous", text=repr(text), first=swapped.date(), second=moment.date())
        )
    return moment if moment.hour == other.hour else moment.replace(hour=23, minute=59, second=59)


def _refuse_abbreviation(name: str | None, offset: int | None) -> None:
    if name or offset is not None:
        raise LookupError(name or translate("date.ending"))
