"""The log of calls to models, which is also their cache."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Engine, delete, func, insert, select

from itogi.domain.calls import Call
from itogi.store.database import compact, reading, writing
from itogi.store.tables import call_uses, calls, erased


@dataclass(frozen=True)
class ModelTotals:
    model: str
    calls: int
    failed: int
    prompt_tokens: int
    completion_tokens: int
    cost: float | None


@dataclass(frozen=True)
class StoredCalls:
    """A call that is made or reused here is deleted with any of `owners`."""

    engine: Engine
    owners: tuple[str, ...] = ()

    def add(self, call: Call) -> None:
        """A call can end after its meeting was deleted, and is then not kept."""
        with writing(self.engine) as connection:
            if connection.scalar(select(erased.c.id).where(erased.c.id.in_(self.owners))):
                return
            connection.execute(insert(calls).values(made_at=datetime.now(UTC), **call.model_dump()))
            self._use(connection, call.key)

    def accepted_reply(self, key: str) -> dict[str, Any] | None:
        query = select(calls.c.reply).where(calls.c.key == key, calls.c.stage == "accepted")
        with reading(self.engine) as connection:
            reply: dict[str, Any] | None = connection.scalar(
                query.order_by(calls.c.id.desc()).limit(1)
            )
        if reply and self.owners:
            with writing(self.engine) as connection:
                self._use(connection, key)
        return reply

    def totals(self) -> list[ModelTotals]:
        sums = map(func.sum, (calls.c.prompt_tokens, calls.c.completion_tokens, calls.c.cost))
        query = select(calls.c.model, func.count(), func.count(calls.c.fault), *sums)
        with reading(self.engine) as connection:
            return [ModelTotals(*row) for row in connection.execute(query.group_by(calls.c.model))]

    def purge(self, older_than: timedelta | None = None) -> int:
        """Delete calls, and rewrite the file so that their text is really gone."""
        statement = delete(calls)
        if older_than:
            statement = statement.where(calls.c.made_at < datetime.now(UTC) - older_than)
        with writing(self.engine) as connection:
            count = connection.execute(statement).rowcount
            connection.execute(delete(call_uses).where(call_uses.c.key.not_in(select(calls.c.key))))
        compact(self.engine)
        return count

    def _use(self, connection: Connection, key: str) -> None:
        for owner in self.owners:
            connection.execute(insert(call_uses).values(owner=owner, key=key))
