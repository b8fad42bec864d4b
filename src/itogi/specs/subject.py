"""What kind of purchase it is, and how a title names it."""

import re
from collections.abc import Iterator
from typing import Literal

from itogi.domain.spec import Position, Specification, Subject
from itogi.specs.grammar import in_case
from itogi.specs.vocabulary import says

Trait = Literal[
    Subject,
    "equipment",
    "furniture",
    "food",
    "medicine",
    "software",
    "construction",
    "training",
    "security",
    "standards",
]
# By the code's opening, or with no code by the name.
TRAITS: dict[Trait, str] = {
    "equipment": r"2[6789]|30|32\.50\.[23]",
    "furniture": "31",
    "food": r"01\.[1247]|03|10|11",
    "medicine": r"21|32\.50",
    "software": r"58\.29",
    "construction": "4[123]",
    "training": "85",
    "security": r"62|63\.1|69|74\.90\.2|80",
}
OPENINGS = {
    "goods": {"nomn": "поставка", "accs": "поставку"},
    "services": {"nomn": "оказание услуг по", "accs": "оказание услуг по"},
    "works": {"nomn": "выполнение работ по", "accs": "выполнение работ по"},
}
MOST_NAMED = 4


def traits_of(spec: Specification) -> frozenset[Trait]:
    found = {trait for one in spec.positions for trait in _traits(one)}
    if any(one.status != "withdrawn" for one in spec.standards):
        found.add("standards")
    return frozenset(found)


def _traits(position: Position) -> Iterator[Trait]:
    yield position.subject
    code, is_goods = position.okpd2.text, position.subject == "goods"
    for trait, codes in TRAITS.items():
        is_of_goods = trait in ("equipment", "furniture", "food", "medicine", "software")
        is_it = re.match(codes, code) if code else says(position.name, trait)
        if is_it and is_of_goods == is_goods:
            yield trait


def subject_phrase(spec: Specification, case: Literal["nomn", "accs"]) -> str:
    """«поставка серверов и коммутаторов». It holds no quantity, so that a title never changes."""
    parts: list[str] = []
    for subject, openings in OPENINGS.items():
        own = [one.name for one in spec.positions if one.subject == subject]
        general = [one for one in own if re.search(r"(?i)\b(?:услуги|работы)\b", one)]
        verb, own = openings[case].split()[0], [one for one in own if one not in general]
        parts += (f"{verb} {in_case(one, 'gent')}" for one in general)  # «оказание услуг связи»
        form = ("gent", "plur") if subject == "goods" else ("datv", None)
        names = list(dict.fromkeys(in_case(name, *form) for name in own))
        if len(names) > MOST_NAMED:
            names[MOST_NAMED - 1 :] = [
                "других товаров" if subject == "goods" else "другим позициям"
            ]
        if names:
            listed = " и ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
            parts.append(f"{openings[case]} {listed}")
    return ", ".join(parts)
