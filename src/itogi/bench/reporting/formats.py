"""The report for a terminal, as Markdown, as JSON, and as one HTML file."""

import textwrap
from collections.abc import Iterator

from itogi.bench.reporting import tables
from itogi.bench.reporting.plot import drawn_in_text, plot_of
from itogi.bench.reporting.report import Report
from itogi.writers.captions import plain
from itogi.writers.columns import in_columns
from itogi.writers.markdown import escaped
from itogi.writers.page import page_maker

PLOT_TITLE = "Quality against time"
PLOT_NOTE = (
    "Quality is the harmonic mean of recall and precision. Time is the median for a meeting."
)
TERMINAL_WIDTH = 100


def write_report(report: Report, format: str, details: bool = False) -> str:
    """`details` adds the drill-down to text. The other formats always have it."""
    if format == "json":
        return report.model_dump_json(indent=1) + "\n"
    if format == "html":
        page = page_maker("itogi.bench.reporting").get_template("report.html.jinja")
        plot = plot_of(report.rows)
        return page.render(
            report=report, tables=tables, plot=plot, plot_title=PLOT_TITLE, plot_note=PLOT_NOTE
        )
    return "\n\n".join(_markdown(report) if format == "md" else _text(report, details)) + "\n"


def _text(report: Report, details: bool) -> Iterator[str]:
    def wrapped(text: str) -> str:
        return textwrap.fill(plain(text), TERMINAL_WIDTH, break_on_hyphens=False)

    for table in tables.tables_of(report):
        rows = [list(map(plain, row)) for row in (table.header, *table.rows)]
        yield f"{table.title.upper()}\n{in_columns(rows)}"
        yield from [wrapped(table.note)] * bool(table.note)
    if (plot := plot_of(report.rows)) and len(plot.points) > 1:
        yield f"{PLOT_TITLE.upper()}\n{drawn_in_text(plot)}"
    for row in report.rows:
        for case in row.cases:
            if (details or case.attempt.stop) and (faults := list(tables.faults_of(case))):
                lines = (plain(f"{one.label}: {one.text} {one.reason}") for one in faults)
                yield "\n  ".join([f"{row.name}, {tables.case_title(case)}", *lines])
    yield from map(wrapped, tables.remarks(report))


def _markdown(report: Report) -> Iterator[str]:
    yield f"# Bench report: {report.meetings} meetings"
    yield from (f"> {escaped(one)}" for one in tables.remarks(report))
    for table in tables.tables_of(report):
        header, *rows = (" | ".join(map(escaped, row)) for row in (table.header, *table.rows))
        rule = "|".join(["---"] * len(table.header))
        yield f"## {table.title}"
        yield "\n".join([f"| {header} |", f"|{rule}|", *(f"| {row} |" for row in rows)])
        yield from [escaped(table.note)] * bool(table.note)
    if plot := plot_of(report.rows):
        yield from (f"## {PLOT_TITLE}", f"```\n{drawn_in_text(plot)}\n```", PLOT_NOTE)
    for row, (name, fingerprint) in zip(report.rows, tables.fingerprints(report), strict=True):
        yield from (f"## {escaped(name)}", f"Fingerprint {escaped(fingerprint)}")
        for case in row.cases:
            yield f"### {escaped(tables.case_title(case))}"
            yield "\n".join(map(_fault, tables.faults_of(case))) or "Nothing was found wrong."


def _fault(fault: tables.Fault) -> str:
    notes = [f"*{escaped(fault.reason)}*"] * bool(fault.reason.strip())
    notes += [f"“{escaped(fault.quote)}”"] * bool(fault.quote)
    return " — ".join([f"- **{escaped(fault.label)}:** {escaped(fault.text)}", *notes])
