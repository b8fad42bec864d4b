"""The words of an instruction, whatever the document."""

import re

from itogi.domain import edits

ENDING = r"(?:те|ть|ем|им|м)?"
SET = (
    rf"(?:(?:измени|поменяй|поменя|замени|исправь|исправи|поправь|поставь|постави|установи|сделай|сдела"
    rf"|укажи|указа|задай|обнови|перенеси|перенести|сдвинь|увеличь|увеличи|уменьши|сократи|подними"
    rf"|снизь|продли|запиши|пропиши|смени|давай|пусть){ENDING}|change|set|make|move|update|push|postpone)"
)
ADD = (
    r"(?:(?:добавь|добави|допиши|внеси|внести|включи|вставь|впиши"
    rf"|создай|запиши){ENDING}|add|insert)"
)
REMOVE = (
    r"(?:(?:удали|убери|убра|исключи|вычеркни|выкинь|сотри"
    rf"|сними){ENDING}|remove|delete|drop|clear)"
)
RENAME = rf"(?:(?:переименуй|переименова|назови){ENDING}|rename)"
OTHER = (
    r"(?:(?:закрой|объедини|слей|склей|передай|назначь|поручи|отдай|отметь|отмени|переформулируй"
    r"|перепиши|верни)(?:те)?|close|merge|assign|reassign|give|mark|cancel|reword|reopen)"
)
VERB = rf"(?:{SET}|{ADD}|{REMOVE}|{RENAME}|{OTHER})"
POLITE = re.compile(
    r"^(?:(?:а|и|ну|так|теперь|тогда|ещ[её]|пожалуйста|нет|да|хотя|лучше|также|please|now|and|also|no"
    rf"|can you|could you|(?:надо|нужно|можешь|можно|прошу)(?= {VERB}\b))\b[\s,]*)+"
    r"|,? (?:пожалуйста|please)\b",
    re.IGNORECASE,
)
UNDO = re.compile(
    r"(?:undo|отмена|отмени(?:те|ть)?|откати(?:те|ть)?|верни(?:те)?|назад|revert)"
    r"(?: (?:как было|назад|обратно|вс[её]|это|последн\w+|предыдущ\w+"
    r"|правку|изменение|that|it|the|last"
    r"|change|edit))*",
    re.IGNORECASE,
)
QUESTION = re.compile(
    r"(?:как(?:ой|ая|ое|ие|ов\w?)|сколько|кто|кому|что|где|куда|когда|почему|зачем|есть ли|покажи"
    r"|напомни|расскажи|what|who|when|where|why|which|how|is there|show|tell)\b",
    re.IGNORECASE,
)
REASON = re.compile(
    r",? ?(?:[(—–-] ?)?\b(?:потому что|так как|поскольку|чтобы"
    r"|из-за того,? что|(?:с )?комментари\w+:?"
    r"|причина:?|обоснование:?|because)\s+(.+?)\)?$",
    re.IGNORECASE,
)
PRONOUN = re.compile(r"е[ёе]|его|их|ему|ей|это|эту|этот|там|it|this|that|them", re.IGNORECASE)


def match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL)


def has(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(rf"(?<!\w)(?:{pattern})(?!\w)", text, re.IGNORECASE)


def unquoted(text: str | None) -> str:
    text = (text or "").strip(" ,:—–=")
    is_wrapped = re.fullmatch(r"«[^«»]*»|\"[^\"]*\"|“[^“”]*”", text)
    return text[1:-1].strip() if is_wrapped else text


def steps_of(instruction: str) -> list[str]:
    """Cut where a new order starts, unless that is inside a text that is being dictated."""
    steps, start = [], 0
    for found in re.finditer(
        rf"(?:[;.,\n] ?| )(?:и |а |and |then )?(?={VERB} )", instruction, re.I
    ):
        before = instruction[start : found.start()]
        is_quoted = before.count("«") > before.count("»") or before.count('"') % 2 or ": " in before
        is_infinitive = re.match(r"\w+(?:ть|ти)\b", instruction[found.end() :])
        if (
            found[0].strip()
            and not is_quoted
            and not is_infinitive
            and len(tidied(before).split()) > 1
        ):
            steps.append(before)
            start = found.end()
    return [tidied(one) for one in (*steps, instruction[start:])]


def tidied(step: str) -> str:
    step = POLITE.sub("", re.sub(r"[^\S\n]+", " ", step).strip()).strip(" ,!")
    return step if re.search(r"\b(?:г|шт|руб|д|мес)\.$", step) else step.rstrip(".")


def for_any_document(step: str) -> edits.Edit | None:
    if UNDO.fullmatch(step.replace(",", "")):
        return edits.Undo()
    if QUESTION.match(step) or (step.endswith("?") and not has(VERB, step)):
        return edits.Answer()
    return None
