"""Any failure as a status, a cause and a remedy."""

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from itogi.domain.errors import ConflictError, ItogiError, ModelError, NotFoundError, OutputError
from itogi.domain.source import Frozen

STATUSES = {NotFoundError: 404, ConflictError: 409, ModelError: 503, OutputError: 503}


class Problem(Frozen):
    cause: str
    remedy: str


class RefusalError(HTTPException):
    def __init__(self, status: int, cause: str, remedy: str) -> None:
        super().__init__(status, cause, {"WWW-Authenticate": "Bearer"} if status == 401 else None)
        self.remedy = remedy


def problem_of(error: Exception) -> tuple[int, Problem]:
    if isinstance(error, ItogiError):
        status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 422)
        return status, _problem(error.cause, error.remedy)
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        path = [one for one in first["loc"] if one not in ("body", "query", "path")]
        where = ".".join(map(str, path))
        what = f"The field {where}" if where else "The request"
        return 422, _problem(f"{what} is wrong ({first['msg']})", "Mend it")
    if isinstance(error, HTTPException):
        return error.status_code, _problem(
            error.detail, getattr(error, "remedy", "Check the request")
        )
    return 500, _problem("Itogi failed", "The cause is in the server's log")


def _problem(cause: str, remedy: str) -> Problem:
    """A cause may repeat what was sent, which need not be text."""
    return Problem(cause=cause.encode(errors="replace").decode()[:1000], remedy=remedy)
