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


class ModelError(ItogiError):
    """A model cannot be fetched or loaded."""


class OutputError(ItogiError):
    """The result cannot be written."""
