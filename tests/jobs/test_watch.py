import shutil

from itogi.app.models import Models
from itogi.jobs.desk import open_desk
from itogi.jobs.orders import MinutesOrder
from itogi.jobs.watching import Watcher
from tests.servers import API, until
from tests.slow_model import meeting


def test_a_file_that_appears_is_taken_in(start, api, cli, example, tmp_path):
    watcher = start("watch", tmp_path, "--settle", 0, "-o", tmp_path / "minutes")
    (tmp_path / "march").mkdir()
    shutil.copy(example, tmp_path / "march" / "call.txt.part")
    (tmp_path / "march" / "call.txt.part").rename(tmp_path / "march" / "call.txt")
    until(lambda: "Stored" in watcher.log)
    assert "Вызвать мастера" in (tmp_path / "minutes/march/call.md").read_text("utf-8")
    cli("watch", tmp_path, "--once", "--settle", 0)
    assert api.get("/jobs")["total"] == 1


def test_a_file_is_taken_once_whatever_becomes_of_it_or_of_its_meeting(api, cli, example, tmp_path):
    for name in ("call.txt", "copy.txt", ".hidden.txt"):
        shutil.copy(example, tmp_path / name)
    (tmp_path / "noise.bin").write_bytes(b"\0\1\2")
    first = cli("watch", tmp_path, "--once", "--settle", 0)
    assert (first.exit_code, "noise.bin is not a text file" in first.stderr) == (3, True)
    [card] = api.get("/documents")["items"]
    api.http.delete(f"{API}/documents/{card['id']}")
    assert cli("watch", tmp_path, "--once", "--settle", 0).exit_code == 0
    assert api.get("/documents")["total"] == 0


def test_a_file_that_is_still_growing_waits(encoder, tmp_path, monkeypatch):
    clock = [0]
    monkeypatch.setattr("itogi.jobs.watching.monotonic", lambda: clock[0])
    with Models("lite") as models, open_desk(models) as desk:
        watcher, counts = Watcher(desk, tmp_path, MinutesOrder(kind="minutes"), settle=3), []
        for second in range(0, 12, 2):
            if second <= 6:
                (tmp_path / "call.txt").write_text(meeting(1)[: 50 + 10 * second])
            clock[0] = second
            list(watcher.look())
            counts.append(desk.workspace.jobs.listed().total)
    assert counts == [0, 0, 0, 0, 0, 1]
