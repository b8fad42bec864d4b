"""An answer with no model: the document's own lines that bear on the question."""

import re

from itogi.domain.document import Document
from itogi.editing.diff import document_lines
from itogi.editing.lookup import roots

MOST_LINES = 4
# How people ask, and the word that the document has.
HINTS = {
    r"когда|when": "срок due",
    r"куда|где|адрес": "место",
    r"бюджет|стоит|денег": "цена контракта",
    r"кто|who": "исполнитель owner",
    r"что покупа|сколько": "состав закупки",
    r"код|окпд": "ОКЕИ шт",
}


def lines_about(question: str, document: Document) -> str | None:
    lines = [one for one in document_lines(document) if not re.match(r"\d+\. |№ п/п", one)]
    own = roots(re.sub(r"(?i)\b(?:покажи|напомни|расскажи|show|tell)\b", "", question))
    hints = roots(
        " ".join(hint for words, hint in HINTS.items() if re.search(words, question, re.I))
    )
    found = [roots(one) for one in lines]
    weights = {root: 1 / max(sum(root in one for one in found), 1) ** 0.5 for root in own | hints}
    is_absent = own and not hints and 2 * len(own.intersection(set().union(*found))) < len(own)
    scores = [
        sum(weights[root] * (1 if root in own else 0.6) for root in one & (own | hints))
        for one in found
    ]
    best = max(scores, default=0)
    chosen = [line for line, score in zip(lines, scores, strict=True) if score >= 0.85 * best > 0]
    return None if is_absent else "\n".join(chosen[:MOST_LINES]) or None
