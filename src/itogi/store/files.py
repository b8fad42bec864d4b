"""A job's files. They live in the database, so that workers need no shared disk."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection, Engine, delete, insert, select

from itogi.store.database import reading
from itogi.store.tables import files

PART = 4 * 2**20


@dataclass(frozen=True)
class JobFiles:
    """A name is a relative path of our own making."""

    engine: Engine

    def copy_out(self, job: str, folder: Path) -> list[Path]:
        query = select(files.c.name, files.c.part, files.c.content).where(files.c.job == job)
        ordered = query.order_by(files.c.name, files.c.part).execution_options(yield_per=4)
        paths = []
        with reading(self.engine) as connection:
            for name, part, content in connection.execute(ordered):
                if part == 0:
                    paths.append(folder / name)
                    paths[-1].parent.mkdir(parents=True, exist_ok=True)
                with paths[-1].open("ab" if part else "wb") as file:
                    file.write(content)
        return paths


def write_file(connection: Connection, job: str, name: str, file: BinaryIO) -> None:
    drop_files(connection, job, name)
    for part in itertools.count():
        if (content := file.read(PART)) or part == 0:
            connection.execute(insert(files).values(job=job, name=name, part=part, content=content))
        if not content:
            return


def drop_files(connection: Connection, job: str, name: str | None = None) -> None:
    statement = delete(files).where(files.c.job == job)
    connection.execute(statement.where(files.c.name == name) if name else statement)
