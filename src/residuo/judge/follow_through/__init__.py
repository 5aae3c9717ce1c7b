"""Charging a mistake once: an answer that is wrong only because of an earlier one passes."""
