"""What an instruction calls a specification's items, rows and parameters."""

import re
from dataclasses import dataclass

from itogi.domain.spec import Specification
from itogi.editing.lookup import best_matches, roots
from itogi.editing.orders import (
    VERB,
)
from itogi.language.words import split_words
from itogi.okpd2.query import head_of
from itogi.specs.reading.lines import Amount, Line, lines_of, typed_source

ROW = r"(?:характеристик\w|строк\w|параметр\w?|показател\w|требовани\w)"
POSITION = r"(?:позици\w+|товар\w?)"
PARAMETERS = {
    "okpd2": r"(?:код )?окпд ?2?|код",
    "warranty": r"гаранти\w+(?: срок)?|срок гарантии",
    "address": (
        r"адрес\w?(?: \w+ки)?|место \w+ки|(?:доставк[ау]|везти"
        r"|привезти)(?= (?:на|в|по) [^\d])"
    ),
    "budget": (
        r"бюджет\w?|нмцк?|лимит|(?:начальн\w+ "
        r"|максимальн\w+ )*цен[ау](?: контракта)?|сумм[ау]"
    ),
    "deadline": r"(?:срок\w?|дат[ау]|дедлайн)(?! (?:годн|служб|действ))(?: (?:\w+ки|исполнения))?"
    r"|[дп]оставк[ау]",
    "customer": r"заказчик\w?",
    "unit": r"единиц[ау] измерения",
}
FILLER = (
    rf"{VERB}|теперь|будет|нужн[оыа]|надо|значение|нов\w+|долж\w+"
    rf"|быть|{ROW}|{POSITION}|для|у|в|к|из"
)


@dataclass(frozen=True)
class SpecNames:
    """`last` is the item that the dialogue was last about."""

    spec: Specification
    last: str | None

    def item(self, text: str) -> tuple[str, str]:
        """The item that the text names, and the text without it."""
        lead = r"(?:\b(?:для|у|к|в|из|по) )?"
        if found := re.search(rf"{lead}\b{POSITION} (?:№ ?)?(\d+)\b", text, re.IGNORECASE):
            return found[1], text.replace(found[0], "", 1).strip()
        heads = {
            head.root[:5] for one in self.spec.positions if (head := head_of(split_words(one.name)))
        }
        word = next((one for one in split_words(text) if one.root[:5] in heads), None)
        if not word:
            return "", text
        names = [one.name for one in self.spec.positions if word.root[:5] in roots(one.name)]
        shared = [len(roots(name) & roots(text)) for name in names]
        name = names[shared.index(max(shared))] if shared.count(max(shared)) == 1 else word.text
        before = re.sub(rf"(?i){lead}(?:{POSITION} )?«?$", "", text[: word.start])
        return name, " ".join(f"{before} {text[word.end :].removeprefix('»')}".split())

    def or_last(self, item: str) -> str:
        return (
            item
            or (self.last if self.last in [one.name for one in self.spec.positions] else "")
            or ""
        )

    def is_row(self, text: str) -> bool:
        names = [row.name for one in self.spec.positions for row in one.rows]
        return bool(roots(text) - roots("количество число") and best_matches(text, names))


def amounts_in(text: str) -> list[tuple[Line, Amount]]:
    return [(line, one) for line in lines_of(typed_source(text)) for one in line.amounts]
