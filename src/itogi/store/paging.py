"""A long list, a page at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from sqlalchemy import Connection, RowMapping, Select, func, select

from itogi.domain.workspace import Page

PAGE_SIZE = 50

T = TypeVar("T")


def page_of(
    connection: Connection,
    query: Select[Any],
    page: int | None,
    read: Callable[[Sequence[RowMapping]], Iterable[T]],
) -> Page[T]:
    """With no `page`, everything."""
    total = connection.scalar(select(func.count()).select_from(query.order_by(None).subquery()))
    pages = -(-(total or 1) // PAGE_SIZE) if page else 1
    if page:
        query = query.limit(PAGE_SIZE).offset((page - 1) * PAGE_SIZE)
    items = tuple(read(connection.execute(query).mappings().all()))
    return Page(items=items, total=total or 0, page=page or 1, pages=pages)
