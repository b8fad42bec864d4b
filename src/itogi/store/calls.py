"""The log of calls to models, which is also their cache."""

from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Engine, delete, func, insert, select

from itogi.domain.calls import Call
from itogi.store.database import store_errors
from itogi.store.tables import calls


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
    engine: Engine

    def add(self, call: Call) -> None:
        with store_errors(self.engine), self.engine.begin() as connection:
            connection.execute(insert(calls).values(made_at=datetime.now(UTC), **call.model_dump()))

    def accepted_reply(self, key: str) -> dict[str, Any] | None:
        query = select(calls.c.reply).where(calls.c.key == key, calls.c.stage == "accepted")
        with store_errors(self.engine), self.engine.connect() as connection:
            reply: dict[str, Any] | None = connection.scalar(
                query.order_by(calls.c.id.desc()).limit(1)
            )
        return reply

    def totals(self) -> list[ModelTotals]:
        sums = map(func.sum, (calls.c.prompt_tokens, calls.c.completion_tokens, calls.c.cost))
        query = select(calls.c.model, func.count(), func.count(calls.c.fault), *sums)
        with store_errors(self.engine), self.engine.connect() as connection:
            return [ModelTotals(*row) for row in connection.execute(query.group_by(calls.c.model))]

    def purge(self, older_than: timedelta | None = None) -> int:
        """Delete calls, and rewrite the file so that their text is really gone."""
        statement = delete(calls)
        if older_than:
            statement = statement.where(calls.c.made_at < datetime.now(UTC) - older_than)
        with store_errors(self.engine):
            with self.engine.begin() as connection:
                count = connection.execute(statement).rowcount
            with closing(self.engine.raw_connection()) as outside_transaction:
                outside_transaction.cursor().execute("VACUUM")
        return count
