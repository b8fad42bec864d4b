"""An instruction about a specification's chapters, read by rule."""

import re

from itogi.domain import edits
from itogi.domain.spec import Specification
from itogi.editing.lookup import best_matches
from itogi.editing.orders import ADD, REMOVE, RENAME, SET, has, match, unquoted
from itogi.specs.grammar import in_case

CHAPTER = r"(?:нов\w+ )?(?:глав[уаеы]|раздел\w?)"
TEXT = r"(?: ?(?::|\s[—–-]\s|,? с текстом:?|,? (?:о том, )?что\b)\s*(.+))"


def chapter_order(spec: Specification, step: str) -> edits.Edit | None:
    if found := match(rf"{REMOVE} пункт (\d+\.\d+)\.?", step):
        return edits.RemoveChapter(chapter=found[1])
    if found := match(
        rf"(?:(?:{SET}|перепиши"
        r"|изложи) )?(?:в )?пункте? (\d+\.\d+)\.?(?: на| так| напиши)?:? (.+)",
        step,
    ):
        is_dictated = has(rf"{SET}|перепиши|изложи|напиши", step) or re.search('[:«"]', step)
        return (
            edits.ChangeChapter(chapter=found[1], text=unquoted(found[2])) if is_dictated else None
        )
    if found := match(rf"{REMOVE} {CHAPTER} (?:(?:про|об?) )?(.+)", step):
        return edits.RemoveChapter(chapter=unquoted(found[1]))
    if found := match(rf"{RENAME} {CHAPTER} («.+?»|.+?) (?:в|на) (.+)", step):
        return edits.ChangeChapter(chapter=unquoted(found[1]), title=unquoted(found[2]))
    if found := match(rf"{ADD} {CHAPTER} (?:(про|об?) )?(«.+?»|.+?){TEXT}?", step):
        title = in_case(found[2], "nomn", "sing") if found[1] else found[2]
        return edits.AddChapter(title=unquoted(title), text=unquoted(found[3]))
    if found := match(rf"{RENAME} {CHAPTER} (\d+) («.+»)", step):
        return edits.ChangeChapter(chapter=found[1], title=unquoted(found[2]))
    found = None if has(CHAPTER, step) else match(rf"{ADD} в (.+?){TEXT}", step)
    if found and best_matches(found[1], [one.title for one in spec.chapters]):
        return edits.ChangeChapter(chapter=unquoted(found[1]), text=unquoted(found[2]))
    name = r"(?:(?:про|об?) )?(«.+?»|\d+|.+?)"
    found = match(rf"{ADD} в {CHAPTER} {name}(?: пункт)?(?:{TEXT}| («.+»))", step) or match(
        rf"в {CHAPTER} {name} (?:{ADD}|напиши|укажи)(?: пункт)?(?:{TEXT}| (.+))", step
    )
    if found:
        return edits.ChangeChapter(chapter=unquoted(found[1]), text=unquoted(found[2] or found[3]))
    rewrite = (
        rf"(?:{SET}|перепиши"
        rf"|изложи) (?:текст )?{CHAPTER} {name}(?:(?: на| так)?{TEXT}| на (.+))?"
    )
    if found := match(rewrite, step):
        text = unquoted(found[2] or found[3])
        is_whole = bool(has("перепиши|изложи|замени\\w*", step))
        return edits.ChangeChapter(chapter=unquoted(found[1]), text=text, replace=is_whole)
    return None
