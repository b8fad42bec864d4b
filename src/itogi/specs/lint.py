"""What article 33 of 44-ФЗ forbids or requires, looked for in a specification's lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from itogi.domain.source import Segment
from itogi.domain.spec import Finding
from itogi.language.words import Word, fold, split_words
from itogi.specs.vocabulary import is_brand, is_technical, says, unit_named
from itogi.writers.captions import clause_number, plain
from itogi.writers.spec.layout import REVIEW
from itogi.writers.spec.marks import UNVERIFIED

RULES = {
    "trademark": ("п. 1 ч. 1 ст. 33", "Товарный знак {} указан без слов «или эквивалент»"),
    "origin": ("п. 1 ч. 1 ст. 33", "Требование к стране происхождения товара"),
    "standard": ("п. 2 ч. 1 ст. 33", "Стандарт {} не проверен или не действует"),
    "bidder": ("ч. 3 ст. 33", "Требование к участнику закупки или производителю"),
    "warranty": ("ч. 4 ст. 33", "Закупается оборудование, а гарантийный срок не установлен"),
    "unit": ("ч. 2 ст. 33", "У значения нет единицы измерения"),
    "range": ("ч. 2 ст. 33", "Нижняя граница больше верхней"),
    "gap": ("ч. 2 ст. 33", "Значение не заполнено"),
}
EQUIVALENT = re.compile(r"или\s+(?:его\s+|их\s+)?эквивалент", re.IGNORECASE)
# The article's own exceptions, and a mark that is not the thing bought.
EXCUSED = re.compile(
    r"несовместим|(?:взаимодейств|совместим)\w+ .{0,80}(?:заказчик|имеющ|используем)"
    r"|(?:имеющ|используем|установленн|эксплуатируем)\w+ (?:у )?заказчик"
    r"|(?:запасн\w+ част|запчаст|расходн\w+ материал|картридж)\w*.{0,60}\b(?:для"
    r"|к)\b|формат\w* (?:ms|microsoft|adobe)"
)
MARKED = re.compile(
    r"(?<![\w-])(\w[\w-]*+)\s?[®™]|(?:товарн\w+ знак\w*"
    r"|торгов\w+ марк\w+|бренд\w*|фирмы|производител[ья]|"
    r"производства)\s*[:|—–-]?\s*(?:компании |фирмы |ООО "
    r"|АО )?(«[^»]{2,40}»|\"[^\"]{2,40}\"|[A-Z][\w-]+)"
)
# A maker's name before a model's number: «Hirox RH-2000».
MODEL = re.compile(r"\b([A-Z][a-z]{2,}(?:[A-Z][a-z]+)?) (?:[A-Z][a-z]+ )?[A-Z]{1,5}-?\d{2,}")
PARTY = r"участник\w*|поставщик\w*|исполнител\w+|подрядчик\w*|производител[ьяюе]\w*|изготовител\w+"
DEMAND = re.compile(
    rf"\b(?:{PARTY})\b[^.;]{{0,80}}?\b(?:долж\w+|обязан\w*|необходимо)\b[^.;]{{0,30}}?"
    r"\b(?:иметь|обладать|располагать|являться|быть|работать|подтвердить|находиться)\b[^.;]{0,70}?"
    r"\b(?:опыт|стаж|штат|квалифи|репутаци|мощност|оборудовани|склад|сервисн|дилер|дистриб|партнер"
    r"|ресурс|персонал|сотрудник|специалист|транспорт|автопарк|оборот|выручк|на рынке|отзыв|офис"
    r"|представител|производител)"
    r"|\bопыт\w* (?:\w+ ){0,2}(?:работ|постав|оказани|выполнени"
    r"|исполнени)\w*[^.;]{0,80}(?:не менее|от \d)"
    rf"|наличие (?:у (?:{PARTY}) )?(?:\w+ ){{0,2}}(?:опыта|в штате"
    r"|производственных мощностей|собственн)"
    rf"|в штате (?:у )?(?:{PARTY})|(?:{PARTY})[^.;]{{0,60}} на рынке|авторизационн\w+ письм"
    r"|делов\w+ репутаци|(?:официальн|авторизованн)\w+ (?:дилер|дистриб|партнер)"
)
ORIGIN = re.compile(
    r"(?i:стран\w+[ -](?:происхождения|производител\w+|производства)(?: товара)?\s*[:|—–-]+\s*"
    r"|производства |произвед[её]н\w* в |изготовлен\w* в |сделан\w* в )([А-Я][а-яА-Я]+)"
)
FOREIGN = re.compile(
    r"\b(?:итальянск|немецк|японск|китайск|корейск|американск|европейск|французск|шведск|финск"
    r"|швейцарск|импортн|иностранн|зарубежн)ого производства"
)
DASHED = re.compile(r"[|:] (\d+(?:,\d+)?) ?[-–] ?(\d+(?:,\d+)?)(?: ?[^\d\s|]{1,5})?\.?(?: \||$)")
FIGURE = r"([-−+]?\d+(?: \d{3})*(?:[.,]\d+)?)\s?([^\s\d|,;]{0,12})"
RANGE = re.compile(
    rf"(?:\bот|не (?:менее|ниже)|≥) ?{FIGURE},? (?:и |но )?(?:до|не (?:более|выше)|≤) ?{FIGURE}"
)
TURNED = re.compile(
    rf"(?:не (?:более|выше)|≤) ?{FIGURE},? (?:и |но )?(?:не (?:менее|ниже)|≥) ?{FIGURE}"
)
MEASURED = re.compile(
    r"\b(?:масса|вес|длина|ширина|высота|глубина|толщина|диаметр|объем|площадь|мощность|частота"
    r"|диагональ|скорость|емкость|напряжение|нагрузка|температура|давление|плотность|яркость|время"
    r"|срок|продолжительность|производительность|размеры?|габариты|память)\b"
)
BARE = re.compile(r"(?:(?:не (?:менее|более|ниже|выше)|от|до|[≥≤<>±и×xх–-])\s*|\d[\d ,.]*+)+\.?")
BLANK = re.compile(
    r"\[заполнить[^\]]*\]|\btbd\b|\?{3}|\bx{3,}\b|\bх{3,}\b|[<\[](?:указать|уточнить)"
)
UNDERLINED = re.compile(
    r"(?:срок|адрес|место|количеств|цена|стоимост|гаранти|не менее|не более)[^_|]{0,40}\|? ?_{3}"
)
REQUIRES = re.compile(r"долж|обязан|требу|необходим|постав")
WARRANTY = re.compile(r"гаранти")
PERIOD = re.compile(
    r"(?:\d|\w\)|одн\w+|двух|трех|пяти|один|два|три|пять) ?(?:\(\w+\) )?(?:мес|год|лет)"
)
VALUE_COLUMN = re.compile(r"значени|требовани|количеств|кол-во")
MOST_QUOTED, HEAD_LINES = 200, 12


@dataclass(frozen=True)
class Passage:
    """A paragraph, or a table's row with ` | ` between its cells."""

    text: str
    place: str | None = None


def place_of(segment: Segment) -> str | None:
    """A quote may start far into its paragraph, so the clause's number goes here."""
    where = f"с. {segment.page}" if segment.page else plain(segment.heading or "").rstrip(".:")
    number = None if segment.text == segment.heading else clause_number(segment.text)
    return ", ".join(filter(None, [where, number and f"п. {number}"])) or None


def findings_in(passages: Sequence[Passage]) -> list[Finding]:
    end = next((at for at, one in enumerate(passages) if one.text == REVIEW), len(passages))
    passages, header = passages[:end], list[str]()
    findings = list(_warranty(passages))
    # A service's specification describes the buyer's own systems at length: each mark is told once.
    describes_own, marks = _is_for_services(passages), set[str]()
    for passage in passages:
        cells = [one.strip() for one in f" {passage.text} ".split("|")]
        is_header = len(cells) > 1 and not re.search(r"\d", passage.text)
        if is_header and VALUE_COLUMN.search(fold(passage.text)) and _names_a_column(cells):
            header = list(map(fold, cells))
            continue
        faults = [*faults_in(passage.text), *_gaps(passage.text, cells, header)]
        faults += _unitless(cells, header)
        if describes_own and not REQUIRES.search(fold(passage.text)):
            faults = [one for one in faults if one[0] != "trademark" or one[1] not in marks]
        marks.update(detail for _, detail in faults)
        findings += (_finding(*one, passage) for one in dict.fromkeys(faults))
    return findings


def _names_a_column(cells: Sequence[str]) -> bool:
    return any(
        re.match(r"№|наименовани|характеристик|параметр|показател", fold(one)) for one in cells
    )


def _finding(rule: str, detail: str, passage: Passage | None) -> Finding:
    clause, message = RULES[rule]
    found = Finding(rule=rule, clause=f"{clause} 44-ФЗ", message=message.format(detail))
    if not passage:
        return found
    start = max(passage.text.find(detail) - MOST_QUOTED // 2, 0)
    start = passage.text.rfind(" ", max(start - 30, 0), start) + 1 or start
    quote = passage.text[start : start + MOST_QUOTED]
    return found.model_copy(update={"place": passage.place, "quote": quote})


def faults_in(text: str) -> Iterator[tuple[str, str]]:
    """Each is a rule, and the words that break it."""
    folded = fold(text)
    yield from (("trademark", one) for one in _trademarks(text))
    if DEMAND.search(folded):
        yield "bidder", ""
    for found in ORIGIN.finditer(text):
        is_country = any("Geox" in one.tags for one in split_words(found[1]))
        if is_country and not found[1].startswith(("Росси", "РФ")):  # part 1.1 asks for Russian
            yield "origin", ""
    if FOREIGN.search(folded):
        yield "origin", ""
    pairs = [one.groups() for one in RANGE.finditer(folded)]
    pairs += [(*one.groups()[2:], *one.groups()[:2]) for one in TURNED.finditer(folded)]
    pairs += [
        (low, "", high, "") for low, high in DASHED.findall(folded) if MEASURED.search(folded)
    ]
    for low, low_unit, high, high_unit in pairs:
        is_comparable = low_unit in ("", "и", "но", high_unit) and not re.search(r"\.\d\d$", low)
        if is_comparable and _number(low) > _number(high) and max(_number(low), _number(high)) > 0:
            yield "range", ""
    if "ГОСТ" in text and UNVERIFIED in text:
        yield "standard", next(one.strip() for one in text.split("|") if "ГОСТ" in one)[:40]


def _number(text: str) -> Decimal:
    return Decimal(text.replace(" ", "").replace(",", ".").replace("−", "-"))


def _trademarks(text: str) -> Iterator[str]:
    """One for each sentence or row. The words must follow the mark, in that same sentence."""
    for part in (
        [text] if "|" in text else re.split(r"(?<=[а-яa-z0-9»)]{3}[.;])\s+(?=[А-ЯA-Z])", text)
    ):
        bare = re.sub(r"(?<!\S)\S{0,60}(?:://|@|www\.)\S+", lambda one: " " * len(one[0]), part)
        marks = [(one.start, one.text) for one in split_words(bare) if _is_mark(one)]
        marks += [(one.start(), one[1] or one[2]) for one in MARKED.finditer(bare)]
        marks += [
            (one.start(), one[1])
            for one in MODEL.finditer(bare)
            if not is_technical(split_words(one[1])[0])
        ]
        late = [one for one in marks if not _is_covered(part, one[0], marks)]
        if late and not EXCUSED.search(fold(part)):
            yield min(late)[1]


def _is_covered(text: str, start: int, marks: Sequence[tuple[int, str]]) -> bool:
    """In «процессор Intel, монитор Samsung или эквивалент» the words are the monitor's alone."""
    words = EQUIVALENT.search(text, start)
    others = [at for at, _ in marks if words and start < at < words.start()]
    return bool(words) and not any(re.search(r"[,;] [а-я]{4,} $", text[:at]) for at in others)


def _is_mark(word: Word) -> bool:
    return is_brand(word) and not word.text.islower()


def _gaps(text: str, cells: Sequence[str], header: Sequence[str]) -> Iterator[tuple[str, str]]:
    values = [
        cell
        for name, cell in zip(header, cells, strict=False)
        if VALUE_COLUMN.search(name) and not re.search("участник|предлаг|обоснован", name)
    ]
    is_empty = len(cells) == len(header) and values and not any(values)
    is_group = not any(cells[2:]) and len(cells) > 3 and not MEASURED.search(fold(text))
    if BLANK.search(fold(text)) or UNDERLINED.search(fold(text)) or (is_empty and not is_group):
        yield "gap", ""


def _unitless(cells: Sequence[str], header: Sequence[str]) -> Iterator[tuple[str, str]]:
    if len(cells) == 1:
        cells = re.split(r":| [—–-] | (?=не (?:менее|более) )", cells[0], maxsplit=1)
    units = [
        cell for name, cell in zip(header, cells, strict=False) if re.match(r"ед\b|единиц", name)
    ]
    for at, name in enumerate(cells[:-1]):
        if not MEASURED.search(fold(name)):
            continue
        value = next((one for one in cells[at + 1 :] if one and one != "—"), "").strip("; ")
        is_bare = len(value) < 60 and BARE.fullmatch(fold(value)) and re.search(r"\d", value)
        is_date = re.search(r"\d\d\.\d\d\.\d\d", value)
        has_unit = bool(re.search(r"[,(] ?[^\s,()]{1,10}\)?\.?$|\bв \w+ах\b", name))
        has_unit = has_unit or any(one.strip("—-") for one in units) or any(map(unit_named, cells))
        if is_bare and not is_date and not has_unit:
            yield "unit", ""


def _is_for_services(passages: Sequence[Passage]) -> bool:
    head = fold(" ".join(one.text for one in passages[:HEAD_LINES]))
    is_service = re.search(r"оказани\w+ услуг|выполнени\w+ работ", head)
    return bool(is_service) and not re.search(r"на поставку|закупки: поставка", head)


def _warranty(passages: Sequence[Passage]) -> Iterator[Finding]:
    texts = [fold(one.text) for one in passages]
    head = " ".join(texts[:HEAD_LINES])
    supply = re.search(r"поставк|закупк[аиу] (?!услуг|работ)|приобретени", head)
    if _is_for_services(passages):
        return
    named = [head[supply.start() :][:400]] if supply else []
    named += [" ".join(one.split("|")[:2]) for one in texts if "|" in one][:40]
    is_equipment = any(says(one, "equipment") and not says(one, "consumables") for one in named)
    is_equipment |= any(
        re.search(r"\| (?:2[689]|30)\.\d\d\.\d\d", one)
        for one in texts
        if not says(one, "consumables")
    )
    for at, text in enumerate(texts):
        near = text if len(text) > 60 else " ".join(texts[at : at + 3])
        if WARRANTY.search(text) and PERIOD.search(near) and not BLANK.search(text):
            return
    if is_equipment:
        yield _finding("warranty", "", None)
