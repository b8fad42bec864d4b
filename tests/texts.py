"""Short fictional texts for the tests of digest, ask and research, and a model that copies."""

import re

BRIDGE = """\
The Larch Street bridge was built in 1962 and carries nine thousand cars a day.

Inspectors found deep rust in the northern girders of the bridge last spring.

Repairs to the bridge will cost 4.2 million pounds and take fourteen months.

During the repairs, buses will cross the river by the Mill Lane tunnel.
"""
BEES = """\
The school keeps six beehives on the roof of its science wing.

Pupils harvested 85 kilograms of honey from the beehives in August.

The honey is sold at the autumn fair, and the money pays for the chess club.
"""
OVEN = """\
Новая печь для пекарни стоит 640 тысяч рублей вместе с установкой.

Гарантия на печь составляет три года и не покрывает стекло дверцы.

Поставщик привезёт печь из Твери двенадцатого мая.
"""
PLACES = "harbour orchard quarry library airfield vineyard foundry theatre market lighthouse"
GOODS = "ropes ladders drills shelves radios barrels moulds curtains awnings lenses"


def survey(paragraphs=60):
    """Long enough for several chunks. Each paragraph opens with a fact that is its own."""
    places, goods = PLACES.split(), GOODS.split()
    return "\n\n".join(
        f"The {places[at % 10]} in district {at + 100} ordered"
        f" {at + 500} new {goods[at // 10 % 10]}. "
        + "Nothing else of note happened there during the season, as the clerks agree. "
        * 3
        for at in range(paragraphs)
    )


def page(text, title="Town news"):
    body = "".join(f"<p>{one}</p>" for one in text.split("\n\n"))
    return (
        f"<!doctype html><html><head><title>{title}</title></head><body>"
        f"<nav>Home. Subscribe to our splendid newsletter today.</nav>{body}"
        "<footer>Our cookie policy was changed in 1999.</footer></body></html>"
    )


def copying(request):
    """The first sentence of each text that it is shown, or the first line of each part's notes."""
    text = re.search(r"<text>\s*(.+?[.])(?:\s|$)", request.prompt, re.DOTALL)
    lines = [text[1]] if text else re.findall(r"<notes part.*\n.*\n- (.*)", request.prompt)
    return "\n".join(f"- {line}" for line in lines)


def texts_of(document):
    return "\n".join(item.text for item in document.items)
