"""A specification as a document, with the basic parameters as its items."""

from collections.abc import Iterator

from itogi.domain.document import Document, Due, Item, Kind
from itogi.domain.spec import Specification
from itogi.specs.grammar import capitalised
from itogi.specs.subject import subject_phrase
from itogi.writers.spec.marks import NAMES, amount


def with_spec(document: Document, spec: Specification) -> Document:
    title = f"Техническое задание на {subject_phrase(spec, 'accs')}"
    return document.model_copy(update={"title": title, "items": tuple(_items(spec)), "spec": spec})


def _items(spec: Specification) -> Iterator[Item]:
    for number, one in enumerate(spec.positions, 1):
        text = " — ".join(filter(None, [one.name, one.quantity.text and amount(one)]))
        evidence = tuple(dict.fromkeys([*one.quantity.evidence, *one.evidence]))
        yield Item(id=f"p{number}", kind="fact", text=text, evidence=evidence)
    for name, value in spec.parameters.items():
        if value.origin == "stated":
            text, is_due = capitalised(f"{NAMES[name]}: {value.text}"), name == "deadline"
            due = Due(said=value.text, date=value.date) if is_due else None
            kind: Kind = "task" if is_due else "fact"
            yield Item(id=name, kind=kind, text=text, due=due, evidence=value.evidence)
