"""One meeting, written as each tool writes it. A turn is (speaker, whole seconds, text)."""

import csv
import datetime
import html
import io
import json
import textwrap
import uuid
from dataclasses import dataclass
from itertools import groupby

import docx

OPENING = datetime.datetime(2026, 4, 14, 23, 58)  # so that wall clocks pass midnight
LAYOUTS = {}


@dataclass(frozen=True)
class Written:
    write: object
    has_speakers: bool
    has_times: bool


def layout(has_speakers=True, has_times=True):
    def register(write):
        LAYOUTS[write.__name__] = Written(write, has_speakers, has_times)
        return write

    return register


def hms(at):
    return f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}"


def short(at):
    return f"{at // 60}:{at % 60:02}" if at < 3600 else hms(at).removeprefix("0")


def wall(at):
    return OPENING + datetime.timedelta(seconds=at)


def each(turns, line):
    return "".join(line(*turn) for turn in turns)


def wrapped(text):
    return "\n".join(textwrap.wrap(text, 30, break_long_words=False, break_on_hyphens=False))


def as_docx(paragraphs):
    document, data = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(data)
    return data.getvalue()


@layout()
def native(turns):
    return each(turns, lambda who, at, text: f"[{who} {at // 60:02}:{at % 60:02}] {text}\n")


@layout(has_times=False)
def plain(turns):
    return each(turns, lambda who, at, text: f"{who}: {text}\n")


@layout()
def stamped(turns):
    return each(turns, lambda who, at, text: f"[{hms(at)}] {who}: {text}\n")


@layout()
def stamped_after_the_name(turns):
    return each(turns, lambda who, at, text: f"{who} ({short(at)}): {text}\n")


@layout()
def zoom_cloud(turns):
    return "WEBVTT\n\n" + "".join(
        f"{number}\n{hms(at)}.000 --> {hms(at + 1)}.000\n{who}: {html.escape(text)}\n\n"
        for number, (who, at, text) in enumerate(turns, 1)
    )


@layout()
def zoom_captions(turns):
    return each(turns, lambda who, at, text: f"[{who}] {wall(at):%H:%M:%S}\n{text}\n\n")


@layout(has_speakers=False)
def zoom_old_captions(turns):
    return each(turns, lambda who, at, text: f"{wall(at):%H:%M:%S} {text}\n")


@layout()
def zoom_cloud_chat(turns):
    return each(turns, lambda who, at, text: f"{hms(at)}\t{who}:\t{text}\n")


@layout()
def zoom_old_chat(turns):
    return each(turns, lambda who, at, text: f"{wall(at):%H:%M:%S}\t From  {who} : {text}\n")


@layout()
def zoom_chat(turns):
    return each(
        turns, lambda who, at, text: f"{wall(at):%H:%M:%S} From {who} to Everyone:\n\t{text}\n"
    )


@layout()
def teams_vtt(turns):
    return "WEBVTT\n\n" + each(
        turns,
        lambda who, at, text: (
            f"{uuid.UUID(int=7)}/{at}-0\n{hms(at)}.000 --> {hms(at + 9)}.000\n"
            f"<v {who}>{wrapped(html.escape(text))}</v>\n"
        ),
    )


def teams_paragraphs(turns):
    first = turns[0][0]
    return [
        *("Weekly-20260414_100000-Meeting Recording", "April 14, 2026, 10:00AM", "26m 32s"),
        f"{first} started transcription",
        *(f"\n{who}   {short(at)}\n{wrapped(text)}" for who, at, text in turns),
        f"{first} stopped transcription",
    ]


@layout()
def teams_pasted(turns):
    return "\n".join(teams_paragraphs(turns))


@layout()
def teams_docx(turns):
    return as_docx(teams_paragraphs(turns))


@layout()
def teams_old_docx(turns):
    return as_docx(
        f"{at // 3600}:{at // 60 % 60}:{at % 60}.0 --> 9:0:0.0\n{who}\n{text}"
        for who, at, text in turns
    )


@layout()
def meet(turns):
    return (
        "## Weekly (2026-04-14 16:03 GMT+1) - Transcript\n\n### Attendees\n\n"
        + ", ".join(["Silent Guest"] * 30)
        + "\n\n#### _This editable transcript was computer generated and might contain errors._\n\n"
        + each(turns, lambda who, at, text: f"{hms(at)}\n\n{who}: {text}\n\n")
        + "Meeting ended after 00:33:28 👋\n"
    )


@layout()
def gemini(turns):
    return (
        "# 📝 Notes\n\nApr 14, 2026\n\n## Weekly\n\n### Summary\n\nBudget: it was discussed.\n\n"
        "### Details\n\n* **Budget**: more was said. ([00:00:00](#00:00:00))\n\n"
        "# 📖 Transcript\n\nApr 14, 2026\n\n## Weekly \\- Transcript\n\n"
        + each(
            turns, lambda who, at, text: f"### {hms(at)} {{#{hms(at)}}}\n\n**{who}:** {text}  \n"
        )
        + "\n### Transcription ended after 00:56:20\n"
    )


@layout()
def otter(turns):
    body = each(turns, lambda who, at, text: f"{who}  {short(at)}  \n{text}\n\n")
    return f"{body}Transcribed by https://otter.ai\n"


@layout()
def srt(turns):
    labels = [
        f"{who}: " * (not at or turns[at - 1][0] != who) for at, (who, _, _) in enumerate(turns)
    ]
    return "".join(
        f"{number}\n{hms(at)},000 --> {hms(at + 1)},000\n{label}{wrapped(text)}\n\n"
        for number, (label, (_, at, text)) in enumerate(zip(labels, turns, strict=True), 1)
    )


@layout(has_speakers=False)
def sbv(turns):
    return each(turns, lambda who, at, text: f"{hms(at)[1:]}.000,9:00:00.000\n{wrapped(text)}\n\n")


@layout(has_speakers=False)
def youtube(turns):
    cues, last = [], " "
    for _, at, text in turns:
        timing = f"{hms(at)}.000 --> {hms(at + 1)}.000 align:start position:0%"
        said = html.escape(text)
        cues += [f"{timing}\n{last}\n<{hms(at)}.100><c>{said}</c>", f"{timing}\n{said}\n "]
        last = said
    return "WEBVTT\nKind: captions\nLanguage: en\n\n" + "\n\n".join(cues)


@layout()
def whisperx(turns):
    segments = [{"start": at, "text": f" {text}", "speaker": who} for who, at, text in turns]
    return json.dumps({"segments": segments})


@layout(has_speakers=False)
def whisper_cpp(turns):
    cues = [{"offsets": {"from": 1000 * at}, "text": text} for _, at, text in turns]
    return json.dumps({"transcription": cues}, indent="\t")


@layout()
def telemost(turns):
    return "Встреча проходила 14.04.2026 с 19:07 (MSK). Проверяйте важное.\n\n" + "".join(
        f"\n{who}:\n" + each(own, lambda who, at, text: f"[{hms(at)}] {text}\n")
        for who, own in groupby(turns, key=lambda turn: turn[0])
    )


@layout()
def kontur(turns):
    tracks = [
        {
            "speaker": {
                "userInfo": dict(zip(["surname", "firstname"], who.split(" ", 1), strict=False))
            },
            "chunks": [{"startTimeOffsetInMillis": 1000 * at, "text": text} for _, at, text in own],
        }
        for who, own in groupby(sorted(turns), key=lambda turn: turn[0])
    ]
    return json.dumps({"tracks": tracks}, ensure_ascii=False)


@layout()
def telegram(turns):
    messages = [
        {"date": wall(at).isoformat(), "from": who, "text": [text[:3], {"text": text[3:]}]}
        for who, at, text in turns
    ]
    return json.dumps({"messages": [{"type": "service", "text": "Pinned"}, *messages]})


def table(head, rows, delimiter):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows([head, *rows])
    return output.getvalue()


@layout()
def comma_table(turns):
    return table(["speaker", "time", "text"], turns, ",")


@layout()
def excel_table(turns):
    rows = [(hms(at), text, who) for who, at, text in turns]
    return table(["Время", "Реплика", "Спикер"], rows, ";")
