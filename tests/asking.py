"""Put questions through the real gateway, store and settings."""

from itogi.app.models import Models
from itogi.llm.messages import Message, Question


def question(text="Hi", **fields):
    usual = {"task": "test", "read": lambda reply: reply.text, "max_tokens": 100}
    return Question(**usual | {"messages": [Message(role="user", text=text)]} | fields)


def with_gateway(server, work, **options):
    """The work's result, and the account of the run."""

    async def accounted(gateway):
        await gateway.open()
        return await work(gateway), gateway.account()

    pointing = {"base_url": server.url} if server else {}
    with Models(**pointing | options) as models:
        return models.engine.run("test", accounted)


def ask(server, asked=None, **options):
    return with_gateway(server, lambda gateway: gateway.ask(asked or question()), **options)[0]
