"""Which members of the teacher's class a student's must have too, by what students are told."""

import ast
import copy
import re
from collections.abc import Collection

from ...code import parsed, words_of
from ..definitions import is_spelled_as_code
from ..notebook import SolutionCell, SolutionNotebook

ABOUT_ATTRIBUTES = re.compile(r"(?i)att?ribut|propert|propiedad")
CALLED_BY_LIBRARIES = "fit", "predict", "predict_proba", "transform", "score"
TEXTS = {"__str__": "str", "__repr__": "repr"}


class Members:
    """Of the class that a cell defines under a name. A function has none."""

    def __init__(self, notebook: SolutionNotebook, cell: SolutionCell, name: str) -> None:
        self.notebook, self.cell, self.name = notebook, cell, name
        classes = [
            each for each in parsed(cell.source).statements if isinstance(each, ast.ClassDef)
        ]
        self.definition = next((each for each in reversed(classes) if each.name == name), None)
        self.body = self.definition.body if self.definition else []
        self.methods = {each.name: each for each in self.body if isinstance(each, ast.FunctionDef)}
        self.task = notebook.task(cell)
        self.starter = cell.starter or ""

    @property
    def private(self) -> set[str]:
        """Those that a right class may lack. Where students get our stub, it shows the methods."""
        attributes = {each.attr for each in self._attributes if isinstance(each.ctx, ast.Store)}
        private = {name for name in attributes if not self.is_asked_attribute(name)}
        for name in self.methods:
            is_in_stub = self.cell.starter is None and not name.startswith("_")
            is_used_by_handout = f".{name}" in self.notebook.handout
            if not (is_in_stub or is_used_by_handout or self._is_asked_method(name)):
                private.add(name)
        return private

    @property
    def asked_texts(self) -> list[str]:
        """The built-in functions, `str` and `repr`, whose methods students were asked for."""
        return [
            TEXTS[name] for name in TEXTS if name in self.methods and self._is_asked_method(name)
        ]

    def is_asked_attribute(self, name: str) -> bool:
        """A name in a task may be only a parameter's, so it must be given as an attribute."""
        if name.startswith("_"):
            return False
        if re.search(rf"\bself\.{name}\b|`\w*\.{name}`", f"{self.task}\n{self.starter}"):
            return True
        sentences = filter(ABOUT_ATTRIBUTES.search, re.split(r"\.\s|\n\n", self.task))
        return any(f"`{name}`" in sentence for sentence in sentences)

    def untried(self, code: str) -> list[str]:
        """The methods that students were asked for, and that a probe's code would never reach."""
        reached = {*words_of(code), *CALLED_BY_LIBRARIES, *(each.attr for each in self._attributes)}
        public = (name for name in self.methods if not name.startswith("_"))
        return [name for name in public if self._is_asked_method(name) and name not in reached]

    def stub(self, code: str) -> str:
        """The class with empty methods: those that are asked for, or that a probe's code uses."""
        if not self.definition:
            return ""
        empty = copy.deepcopy(self.definition)
        given = words_of(self.notebook.handout)
        empty.bases = [each for each in empty.bases if words_of(ast.unparse(each)) <= given]
        empty.decorator_list = []
        methods = [each for each in empty.body if isinstance(each, ast.FunctionDef)]
        methods = [each for each in methods if self._is_in_stub(each.name, words_of(code))]
        for method in methods:
            method.body = ast.parse("raise NotImplementedError").body
        empty.body = [*methods] or [ast.Pass()]
        return ast.unparse(empty)

    def _is_in_stub(self, method: str, used: Collection[str]) -> bool:
        is_special = method.startswith("__") and method not in TEXTS
        is_public = not method.startswith("_") and method in (*used, *CALLED_BY_LIBRARIES)
        return is_special or is_public or self._is_asked_method(method)

    def _is_asked_method(self, name: str) -> bool:
        return f"def {name}(" in self.starter or is_spelled_as_code(name, self.task)

    @property
    def _attributes(self) -> list[ast.Attribute]:
        """Each `self.name` in the class."""
        nodes = (node for statement in self.body for node in ast.walk(statement))
        attributes = (node for node in nodes if isinstance(node, ast.Attribute))
        return [each for each in attributes if getattr(each.value, "id", "") == "self"]
