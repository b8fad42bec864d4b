"""Prompts from files: `<task>.<language>.jinja`, cut into messages at lines such as `--- user`."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import FileSystemLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from itogi.domain.errors import InputError
from itogi.domain.source import Language
from itogi.llm.messages import Message

ROLE_LINE = re.compile(r"^--- *(system|user|assistant) *\r?\n", re.MULTILINE)
# Servers take <|im_end|>, [INST] and the like for the template's own tokens, wherever they stand.
MARKUP = re.compile(r"<(?=[^\s\d=])|\[(?=/?[A-Z_]{4,}\])")


def inert(value: object) -> str:
    """Text that can neither close the tag around it nor start a message of its own."""
    return MARKUP.sub(lambda found: "‹" if found[0] == "<" else "⟦", str(value))


class Prompts:
    """`folders` are searched in order, so a user's folder goes before the feature's own."""

    def __init__(self, folders: Sequence[Path], language: Language) -> None:
        self.language: Language = language
        self._loader = FileSystemLoader(folders, encoding="utf-8-sig")
        self._jinja = SandboxedEnvironment(
            loader=self._loader,
            undefined=StrictUndefined,
            finalize=inert,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._compiled = cache(self._jinja.from_string)

    def render(self, task: str, **values: object) -> list[Message]:
        name = f"{task}.{self.language}.jinja"
        try:
            source, _, _ = self._loader.get_source(self._jinja, name)
            # Cut before filling in, so that no value can pass for a role's line.
            parts = ["user", *ROLE_LINE.split(source)]
            texts = [self._compiled(part).render(values).strip() for part in parts[1::2]]
        except (TemplateError, UnicodeError, OSError) as error:
            raise InputError(
                f"The prompt {name} cannot be used ({error})",
                "Mend it, as UTF-8; `itogi prompts FOLDER` writes out the originals",
            ) from error
        if not any(texts):
            raise InputError(f"The prompt {name} is empty", "Write it, or delete it to use ours")
        pairs = zip(parts[::2], texts, strict=True)
        return [
            Message.model_validate({"role": role, "text": text}) for role, text in pairs if text
        ]
