"""Propose standards, then see whether each exists and is in force."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from itogi.domain.spec import Position, Standard
from itogi.language.words import fold, split_words
from itogi.okpd2.classifier import CATEGORY
from itogi.okpd2.query import query_of, terms_of
from itogi.okpd2.tables import STANDARD, Rows, designation, status_in

MOST_FOR_AN_ITEM = 3
# A page's word on a standard stands within so many characters after its number.
NEAR = 400
CARD = re.compile(r"статус\W{1,5}([^\n|.]{4,40})", re.IGNORECASE)
YEAR = re.compile(r"-(?:\d\d|\d{4})$")

# A query gives the address and the text of each page found.
Search = Callable[[str], Sequence[tuple[str, str]]]


def named_in(text: str, basis: str, position: str | None = None) -> list[Standard]:
    numbers = dict.fromkeys(map(designation, STANDARD.findall(text)))
    return [Standard(number=one, basis=basis, position=position) for one in numbers]


@dataclass(frozen=True)
class Register:
    """`catalogue` has rows of a number, a title and a status. `past` is filed characteristics."""

    catalogue: Rows
    past: Rows
    search: Search | None = None

    def proposals(self, position: Position) -> list[Standard]:
        found = list(self._by_title(position))
        code = position.okpd2.text[:CATEGORY]
        filed = (value for filed, _, value, _ in self.past if code and filed.startswith(code))
        found += named_in(" | ".join(filed), "встречался в прошлых закупках", position.name)
        for _, text in self.search(f"ГОСТ {position.name}") if self.search and not found else ():
            for number, after in _mentions(text):
                if _is_about(position.name, after[:120]):
                    found += named_in(number, "найден поиском", position.name)
        return distinct(found)[:MOST_FOR_AN_ITEM]

    def _by_title(self, position: Position) -> Iterator[Standard]:
        """Its title must open with the thing: «Ноутбуки», and not «Сумки для ноутбуков»."""
        query, scored = query_of(position.name), []
        opening = (query.head or "\0")[:4]
        for number, title, state in self.catalogue:
            if opening in fold(title) and status_in(state) != "withdrawn":
                parts = [query_of(one) for one in title.split(". ")]
                if own := next((one for one in parts if one.head == query.head), None):
                    shared = len({*own.terms} & {*query.terms})
                    scored.append((-shared / len({*own.terms, *query.terms}), number))
        for _, number in sorted(scored):
            yield Standard(number=number, position=position.name)

    def verified(self, standard: Standard) -> Standard:
        """The catalogue has the last word. What nothing vouches for stays unverified."""
        found = self._in_catalogue(standard) or self._on_the_web(standard)
        if not found:
            where = "не найден при проверке" if self.catalogue or self.search else "не проверялся"
            return standard.model_copy(update={"basis": f"{standard.basis}; {where}".strip("; ")})
        # A model may give a real number for another thing altogether.
        is_elsewhere = standard.basis == "назван моделью" and not _is_about(
            f"{standard.position} {standard.title}", found.title
        )
        if is_elsewhere and found.status == "in force":
            doubt = {"status": "unverified", "basis": f"{found.basis}; возможно, он о другом"}
            return found.model_copy(update=doubt)
        return found

    def _in_catalogue(self, standard: Standard) -> Standard | None:
        rows = [row for row in self.catalogue if standard.number in (row[0], YEAR.sub("", row[0]))]
        rows.sort(key=lambda row: status_in(row[2]) != "in force")
        for number, title, state in rows[:1]:
            basis = f"по каталогу: {state or 'статус не указан'}"
            known = {"number": number, "title": title, "basis": basis}
            return standard.model_copy(update={**known, "status": status_in(state) or "unverified"})
        return None

    def _on_the_web(self, standard: Standard) -> Standard | None:
        """Only a status that a page states as such counts, and only if no page says otherwise."""
        said = {}
        for address, text in self.search(f"{standard.number} статус") if self.search else ():
            for number, after in _mentions(text):
                card = CARD.search(after)
                if number == standard.number and card and (status := status_in(card[1])):
                    said[status] = address, re.split(r"\n|\||(?i:статус)", after.strip())[0]
        if len(said) != 1:
            return None
        [(status, (address, title))] = said.items()
        known = {"status": status, "title": title.strip(' .«»"—–-:')[:200], "basis": address}
        return standard.model_copy(update=known)


def _mentions(text: str) -> Iterator[tuple[str, str]]:
    """Each number, with what follows it up to the next."""
    found = list(STANDARD.finditer(text))
    for one, following in zip(found, [*found[1:], None], strict=False):
        yield designation(one[0]), text[one.end() : following and following.start()][:NEAR]


def _is_about(name: str, title: str) -> bool:
    usual = set(terms_of(split_words("общие технические условия требования методы")))
    own, other = (set(terms_of(split_words(one))) - usual for one in (name, title))
    return bool(own & other)


def distinct(standards: Iterable[Standard]) -> list[Standard]:
    kept: dict[str, Standard] = {}
    for one in standards:
        kept.setdefault(one.number, one)
    return list(kept.values())
