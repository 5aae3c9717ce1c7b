"""Sending a notebook's random generators down another path."""

from typing import Any

import numpy as np

from .mutation import GENERATORS
from .rescue import reseed


def reseed_all(namespace: dict[str, Any], seed: int) -> None:
    """The generators that the whole process shares, and those in the notebook's variables."""
    reseed(seed)
    for generator in [each for each in namespace.values() if isinstance(each, GENERATORS)]:
        own_seed = int(np.random.randint(2**31))
        if isinstance(generator, np.random.Generator):
            generator.bit_generator.state = type(generator.bit_generator)(own_seed).state
        else:
            generator.seed(own_seed)
