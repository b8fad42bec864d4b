"""A stored document as a file to save."""

import re
from urllib.parse import quote

from fastapi import Response

from itogi.workspace.revising import Stored
from itogi.writers import captions
from itogi.writers.formats import Format, Output

MEDIA_TYPES: dict[Format, str] = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html",
    "md": "text/markdown",
    "csv": "text/csv",
    "ics": "text/calendar",
    "json": "application/json",
}


def download(one: Stored, format: Format, clean: bool) -> Response:
    content = Output(format, header=True, clean=clean).write(one.document)
    title = re.sub(r"[^\w() ,.-]+", " ", captions.title(one.document))[:100].strip(". ")
    key = one.card.id
    names = f"filename=\"{key}.{format}\"; filename*=UTF-8''{quote(title or key)}.{format}"
    headers = {"Content-Disposition": f"attachment; {names}"}
    return Response(content, headers=headers, media_type=MEDIA_TYPES[format])
