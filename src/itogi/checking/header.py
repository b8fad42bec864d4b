"""Who was there and on what day: claims that are looked up, whoever the judge is."""

import re
from collections.abc import Iterator

from itogi.checking.cues import reason
from itogi.checking.layout import Entry
from itogi.checking.witness import Witness
from itogi.domain.check import Verdict
from itogi.language.dates import stated_date
from itogi.language.names import name_parts
from itogi.language.words import fold, split_words
from itogi.writers.captions import day

ROLES = re.compile(r"\([^()]*\)|\s[—–-]\s[^,;]*")


def check_header(entry: Entry, witness: Witness) -> Iterator[Verdict]:
    """Only what is wrong is reported: a right header would pad every precision alike."""
    language, today = witness.language, witness.today
    if entry.kind == "date":
        if today and stated_date(entry.text) not in (None, today):
            why = reason("day", language, date=day(today, language))
            yield Verdict(
                line=entry.line, text=entry.text, supported=False, reason=why, flaw="deadline"
            )
        return
    known = {word.stem for line in witness.lines for word in line.sentence.words}
    known |= {word.stem for one in witness.source.speakers for word in split_words(one)}
    for name in map(str.strip, re.split(r"[,;]| and | и ", ROLES.sub("", entry.text))):
        parts = [word for word in split_words(name) if fold(word.text) in name_parts(name)]
        is_familiar = any(not one.is_absent for one in witness.record.analysed(name).names)
        if parts and not is_familiar and known.isdisjoint(word.stem for word in parts):
            why = reason("participant", language, name=name)
            yield Verdict(line=entry.line, text=name, supported=False, reason=why, flaw="person")
