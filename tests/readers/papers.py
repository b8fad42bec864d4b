"""Small documents and scans, made on the spot."""

import io
import shutil

from PIL import Image, ImageDraw, ImageFont

from tests.conftest import lacking


def pdf_of(*pages, trailer=""):
    """Each page is a list of Latin lines."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        text = " ".join(["BT /F 12 Tf 14 TL 50 800 Td", *(f"({line}) '" for line in lines), "ET"])
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(text)}>>stream\n{text}\nendstream",
        ]
    kids = " ".join(f"{number} 0 R" for number in range(4, len(objects), 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


def picture_of(text):
    try:
        font = ImageFont.truetype("DejaVuSans.ttf", 36)
    except OSError:
        lacking("the DejaVu fonts are not installed")
    picture = Image.new("RGB", (1500, 400), "white")
    ImageDraw.Draw(picture).text((60, 60), text, "black", font, spacing=16)
    return picture


def encoded(picture, format, **options):
    data = io.BytesIO()
    picture.save(data, format, **options)
    return data.getvalue()


def need(program):
    if not shutil.which(program):
        lacking(f"{program} is not installed")
