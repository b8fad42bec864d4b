"""The workspace: jobs, their files, transcripts, tasks and links, and whose each call was."""

import datetime
import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "call_uses",
        sa.Column("owner", sa.String(32), nullable=False, index=True),
        sa.Column("key", sa.String(64), nullable=False),
    )
    op.create_table("erased", sa.Column("id", sa.String(32), primary_key=True))
    op.create_table(
        "jobs",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("parent", sa.String(32), index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "tier", "title", "body")),
        sa.Column("state", sa.String(16), nullable=False, index=True),
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("round", "turn", "deaths", "done", "total")
        ),
        sa.Column("step", sa.Text),
        sa.Column("error", sa.Text),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False, index=True),
        sa.Column("ended_at", sa.DateTime(timezone=True)),
    )
    op.create_table(
        "files",
        sa.Column("job", sa.String(32), primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "watched",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("job", sa.String(32), nullable=False),
    )
    op.create_table(
        "transcripts",
        sa.Column("document", sa.String(32), primary_key=True),
        sa.Column("digest", sa.String(32), nullable=False, index=True),
        sa.Column("is_linked", sa.Boolean, nullable=False, index=True),
        sa.Column("sketch", sa.LargeBinary, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("memo", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "links",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("document", sa.String(32), nullable=False, index=True),
        sa.Column("item", sa.Text, nullable=False),
        sa.Column("later", sa.String(32), nullable=False, index=True),
        sa.Column("version", sa.Integer),
        sa.Column("state", sa.String(16), nullable=False, index=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    cards = op.create_table(
        "cards",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("genre", sa.String(16), nullable=False, index=True),
        sa.Column("title", sa.Text),
        sa.Column("date", sa.Date),
        sa.Column("day", sa.Date, nullable=False, index=True),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("participants", sa.JSON, nullable=False),
        sa.Column("complete", sa.Boolean, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("accepted", sa.Integer),
        sa.Column("origin", sa.String(32), index=True),
    )
    tasks = op.create_table(
        "tasks",
        sa.Column("document", sa.String(32), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("item", sa.Text, nullable=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("owner", sa.Text, index=True),
        sa.Column("due", sa.Date),
        sa.Column("body", sa.Text, nullable=False),
    )
    _list_documents(cards, tasks)


def _list_documents(cards: sa.Table, tasks: sa.Table) -> None:
    connection = op.get_bind()
    latest = sa.text(
        "SELECT document, number, made_at, title, body FROM versions AS one "
        "WHERE number = (SELECT max(number) FROM versions WHERE document = one.document)"
    ).columns(made_at=sa.DateTime(timezone=True))
    for key, version, made_at, title, text in connection.execute(latest).all():
        body = json.loads(text)
        genre, date = body.get("genre", "minutes"), _date(body["date"])
        connection.execute(
            cards.insert().values(
                id=key,
                genre=genre,
                title=title,
                date=date,
                day=date or made_at.date(),
                made_at=made_at,
                participants=body["participants"],
                complete=body["complete"],
                version=version,
            )
        )
        for number, item in enumerate(body["items"] if genre == "minutes" else ()):
            if item["kind"] in ("task", "question"):
                connection.execute(
                    tasks.insert().values(
                        document=key,
                        number=number,
                        item=item["id"],
                        kind=item["kind"],
                        status=item["status"],
                        owner=item["owner"],
                        due=_date((item["due"] or {}).get("date")),
                        body=json.dumps(item, ensure_ascii=False),
                    )
                )


def _date(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None
