"""Putting earlier answers right while a notebook runs again, so that later ones can be judged."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from ...compare.records import Script
from ...compare.values import decode


class Repairs:
    def __init__(self, script: Script, namespace: dict[str, Any]) -> None:
        self.repairs, self.namespace = script.repairs, namespace
        self.functions: dict[str, Any] = {}
        for repair in (r for r in script.repairs if r.names[0] in script.functions):
            scope: dict[str, Any] = {"__name__": "repair"}  # out of reach of the student's names
            exec(repair.code, scope)
            self.functions[repair.names[0]] = scope[repair.names[0]]
        namespace.update(self.functions)

    def apply(self, cell: int, bound: Collection[str] | None = None) -> None:
        """After a statement that binds these names or, with none given, after the whole cell."""
        for repair in self.repairs:
            name, here = repair.names[0], cell in repair.cells
            if name in self.functions:
                if here or callable(self.namespace.get(name, print)):
                    self.namespace[name] = self.functions[name]
            elif here and (bound is None or not set(repair.names).isdisjoint(bound)):
                self.namespace.update(decode(repair.given) if repair.given else {})
                scope = dict(self.namespace)
                with suppress(Exception):  # the student may have removed what it needs
                    exec(repair.code, scope)
                    self.namespace.update({name: scope[name] for name in repair.names})
