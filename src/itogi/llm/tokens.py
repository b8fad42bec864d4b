"""Token counts for servers that cannot be asked for one."""

import math
import re
from collections.abc import Sequence

from itogi.llm.messages import Message

PIECE = re.compile(r"([A-Za-z]+)|([^\W\d]+)|\S|\n")
LATIN_LETTERS_A_TOKEN, OTHER_LETTERS_A_TOKEN = 6, 2.6
TOKENS_A_MESSAGE, TOKENS_AN_IMAGE = 8, 1000


def text_tokens(text: str) -> int:
    """On the high side for multilingual vocabularies. A digit or a mark is a token."""
    return sum(
        math.ceil(len(latin) / LATIN_LETTERS_A_TOKEN + len(other) / OTHER_LETTERS_A_TOKEN) or 1
        for latin, other in PIECE.findall(text)
    )


def estimated_tokens(messages: Sequence[Message]) -> int:
    return sum(
        TOKENS_A_MESSAGE + text_tokens(message.text) + TOKENS_AN_IMAGE * len(message.images)
        for message in messages
    )
