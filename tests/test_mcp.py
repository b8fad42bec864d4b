"""With the real client, over standard input and output."""

import asyncio
import os
import shutil
import sys

from mcp import Client, StdioServerParameters


def talk(folder, calls):
    async def run():
        line = ["-m", "itogi", "mcp", str(folder)]
        server = StdioServerParameters(command=sys.executable, args=line, env=dict(os.environ))
        async with Client(server) as client:
            names = [one.name for one in (await client.list_tools()).tools]
            return names, [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(run())


def test_each_tool_works(encoder, example, sequel, cli, tmp_path):
    shutil.copy(example, tmp_path / "call.txt")
    cli("minutes", example, sequel, "--store")
    calls = [
        ("minutes", {"text": example.read_text("utf-8"), "date": "2026-03-10"}),
        ("digest", {"paths": ["."], "focus": "печь"}),
        ("ask", {"question": "Кто вызовет мастера?", "paths": [str(tmp_path / "call.txt")]}),
        ("check", {"summary": "- Списали 40% выпечки.", "path": "call.txt"}),
        ("tasks", {"owner": "Павел"}),
        ("ask", {"question": "Кто закажет формы для куличей?"}),
    ]
    names, results = talk(tmp_path, calls)
    assert names == ["minutes", "digest", "ask", "check", "tasks"]
    assert not [one.content for one in results if one.is_error]
    minutes, digest, answer, check, tasks, stored = (one.structured_content for one in results)
    assert ("Павел", "2026-03-13") in [
        (one["owner"], one["due"]["date"]) for one in minutes["items"] if one["due"]
    ]
    assert any("печь" in one["text"] for one in digest["items"])
    assert answer["items"][0]["owner"] == stored["items"][0]["owner"] == "Павел"
    assert check["claims"][0]["supported"] is False
    assert (tasks["tasks"]["total"], len(tasks["proposed_links"])) == (2, 3)


def test_it_reads_nothing_outside_its_folders(encoder, example, server, tmp_path):
    (tmp_path / "link.txt").symlink_to(example)
    calls = [
        ("minutes", {"path": str(example)}),
        ("minutes", {"path": "../elsewhere.txt"}),
        ("minutes", {"path": "link.txt"}),
        ("digest", {"paths": ["."]}),
        ("digest", {"paths": [server.root]}),
        ("minutes", {}),
    ]
    results = talk(tmp_path, calls)[1]
    causes = [*["is outside"] * 4, "a private address", "a path or a text"]
    for result, cause in zip(results, causes, strict=True):
        assert result.is_error and cause in result.content[0].text
    assert not server.others
