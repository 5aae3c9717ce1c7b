"""The names of the simulated class, each of which says that it is simulated."""

from itertools import cycle

from .simulate import student_ids

GIVEN_NAMES = (  # a woman's and a man's in turn
    "Ana Bruno Carla Diego Elena Felipe Gloria Hugo Irene Javier Karen Luis Marta Noel Olga "
    "Pablo Rosa Samuel Teresa Ulises Vera Walter Ximena Yago Zoe Adam Bianca Carlos Diana Emil"
)
SURNAMES = {"en": ["Simulated"], "es": ["Simulada", "Simulado"]}
ASSISTANT = {"en": "Simulated assistant", "es": "Ayudante simulada"}


def class_list(size: int, language: str) -> bytes:
    """As a CSV file. In a large class, the names repeat with a number."""
    lines = ["student,name,email"]
    given_names = GIVEN_NAMES.split()
    people = zip(student_ids(size), cycle(given_names), cycle(SURNAMES[language]))
    for place, (id, given_name, surname) in enumerate(people):
        repeats = place // len(given_names)
        number = f" {repeats + 1}" if repeats else ""
        lines.append(f"{id},{given_name} {surname}{number},{id}@example.edu")
    return "\n".join([*lines, ""]).encode()
