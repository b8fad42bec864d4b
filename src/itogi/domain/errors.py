"""Failures that a user can act on."""


class ItogiError(Exception):
    """A cause and its remedy; each interface turns it into one message."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}. {self.remedy}."


class InputError(ItogiError):
    """The input cannot be read, or the request makes no sense."""


class NotFoundError(InputError):
    """The request names something that is not in the store."""


class ConflictError(ItogiError):
    """Someone else got there first. Nothing was changed."""


class ModelError(ItogiError):
    """A model cannot be fetched or loaded."""


class OutputError(ItogiError):
    """The result cannot be written."""


def require(name: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise InputError(f"There is no {name} {value!r}", f"Use {' or '.join(allowed)}")


def first_words(error: BaseException) -> str:
    """A library's error as one short clause."""
    return str(error).strip().partition("\n")[0].partition(". ")[0][:160] or type(error).__name__
