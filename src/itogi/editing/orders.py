"""The words of an instruction, whatever the document."""

import re
from collections.abc import Iterator

from itogi.domain import edits

ENDING = r"(?:те|ть|ем|им|м)?"
SET = (
    rf"(?:(?:измени|поменяй|поменя|замени|исправь|исправи|поправь|поставь|постави|установи|сделай|сдела"
    rf"|укажи|указа|задай|обнови|перенеси|перенести|сдвинь|увеличь|увеличи|уменьши|сократи|подними"
    rf"|снизь|продли|запиши|пропиши|смени|давай|пусть){ENDING}|change|set|make|move|update|push|postpone)"
)
ADD = (
    r"(?:(?:добавь|добави|допиши|внеси|внести|включи|вставь|встави|впиши|зафиксируй|дополни"
    rf"|создай|запиши){ENDING}|add|insert)"
)
REMOVE = (
    r"(?:(?:удали|убери|убра|исключи|вычеркни|выкинь|сотри"
    rf"|сними){ENDING}|get rid of|remove|delete|drop|clear)"
)
RENAME = rf"(?:(?:переименуй|переименова|назови){ENDING}|rename)"
OTHER = (
    r"(?:(?:закрой|объедини|слей|склей|передай|назначь|поручи|отдай|отметь|отмени|переформулируй"
    r"|перепиши|верни)(?:те)?|close|combine|merge|assign|reassign|give|mark|cancel|reword|reopen)"
)
VERB = rf"(?:{SET}|{ADD}|{REMOVE}|{RENAME}|{OTHER})"
POLITE = re.compile(
    r"^(?:(?:а|и|ой|oops|sorry|ну|так|теперь|тогда|ещ[её]|пожалуйста|нет|да|хотя|лучше|также|please|now|and|also|no"
    rf"|can you|could you|(?:надо|нужно|можешь|можно|прошу)(?= {VERB}\b))\b[\s,]*)+"
    r"|,? (?:пожалуйста|please)\b",
    re.IGNORECASE,
)
UNDO = re.compile(
    r"(?:undo|отмена|отмени(?:те|ть)?|откати(?:те|ть)?|верни(?:те)?"
    r"|назад|revert|put it back|go back)"
    r"(?: (?:как было|назад|обратно|вс[её]|это|последн\w+|предыдущ\w+"
    r"|правку|изменение|how it was|that|it|the|my|last"
    r"|change|edit))*",
    re.IGNORECASE,
)
QUESTION = re.compile(
    r"(?:как(?:ой|ая|ое|ие|ов\w?)|сколько|кто|кому|что|где|куда|когда|почему|зачем|есть ли|покажи"
    r"|подскажи|напомни|remind|расскажи|what|who|when|where|why|which|how"
    r"|is there|show(?!.* as )|tell)\b(?!-)",
    re.IGNORECASE,
)
REASON = re.compile(
    r",? ?(?:[(—–-] ?)?\b(?:потому что|так как|поскольку|чтобы"
    r"|из-за того,? что|(?:с )?комментари\w+:?"
    r"|причина:?|обоснование:?|because)\s+(.+?)\)?$",
    re.IGNORECASE,
)
PRONOUN = re.compile(r"е[ёе]|его|их|ему|ей|это|эту|этот|там|it|this|that|them", re.IGNORECASE)
ORDINALS = "перв втор трет четв[её]рт пят шест седьм восьм девят десят".split()
NUMBERED = r"(позици\w+|строк\w|глав\w|раздел\w?|задач\w)"
# Other ways to say an order, and the plain one.
PARAPHRASES = (
    (
        r"(.+?),? (?:\w+ )?(?:лишн\w+|не нуж\w+|не покупаем|не бер[её]м|ни к чему|не место)",
        r"удали \1",
    ),
    (r"(?:нуж(?:ен|н[аоы])|не хватает) (.+)", r"добавь \1"),
    (r"(.+?) не хватает (.+)", r"добавь \2 \1"),
    (r"без (.+)|(.+) долой", r"удали \1\2"),
    (r"(?:fold|roll) (.+) into (.+)", r"merge \2 and \1"),
    (r"(?:show|list) (.+) as (.+?)(?: throughout| everywhere)?", r"rename \1 to \2"),
    (r"no (deadline|owner) (.+)", r"remove \1 \2"),
)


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
    if re.fullmatch(r"(?:[^\W\d]+ \d+, )+[^\W\d]+ \d+\.?", instruction.strip()) and not has(
        "дом|корпус|не|а", instruction
    ):
        return [tidied(one) for one in instruction.split(", ")]  # «ноутбуков 15, принтеров 2»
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
    if QUESTION.match(step) or (step.endswith("?") and not has(rf"{VERB}|^нов\w+|^new", step)):
        return edits.Answer()
    return None


def wordings(step: str) -> Iterator[str]:
    """The step as typed, then put more plainly. No figure or negation is ever left out."""
    for number, stem in enumerate(ORDINALS, 1):
        ordinal = rf"(?:{stem}(?:ь?[юяе]|[ауоыи][юяйе]|ом|ьей)|{number}-[а-я]{{1,2}})"
        step = re.sub(rf"(?i)\b{ordinal} {NUMBERED}\b", rf"\1 {number}", step)
    step = re.sub(r"(?i)^(укажи\w*|запиши\w*),? что ", r"\1 ", step).replace("строчк", "строк")
    step = re.sub(r"(?i)\bп\. ?(?=\d)", "пункт ", step).replace(" во позици", " в позици")
    clauses = [tidied(one) for one in step.split(", ")]
    telling = [one for one in clauses if has(rf"{VERB}|не(?! усп)|not|\w*\d\w*", one)]
    for text in dict.fromkeys([step, *(telling if len(telling) == 1 else ())]):
        yield text
        found = has(VERB, text)
        if found and found.start() and not has("не|нельзя|not|don.t|never", text[: found.start()]):
            yield f"{found[0]} {text[: found.start()].strip(' ,')}{text[found.end() :]}"
        for pattern, plain in PARAPHRASES:
            if not found and (other := match(pattern, text)):
                yield other.expand(plain)
