"""What the judge must know of an answer that depends on random draws."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Chance:
    """How chance enters one answer of a solved notebook."""

    draws: bool = False  # its own cell draws, so a student's must too
    seeds: tuple[str, ...] = ()  # those that its cell sets, and that students are told to set
    is_open: bool = False  # other draws may give right results that its key does not hold

    def along_with(self, other: "Chance | None") -> "Chance":
        """Of an answer that may be come by in this way or in the other."""
        if other is None:
            return self
        return Chance(
            draws=self.draws or other.draws,
            seeds=other.seeds or self.seeds,
            is_open=self.is_open or other.is_open,
        )
