"""Google Drive's pages, as a server of the tests' own plays them."""

from urllib.parse import parse_qs, urlsplit

import pytest

import itogi
from tests.fake_server import Http
from tests.texts import BEES, BRIDGE, OVEN, texts_of

TOP = "https://drive.google.com/drive/folders/top-folder-id"
INNER = "https://drive.google.com/drive/folders/inner-folder-id"
QUOTA = '<html><p class="uc-error-subcaption">Too many users have viewed this file</p></html>'
SIGN_IN = "<html><title>Sign in</title><p>Use your Google Account to go on to Drive.</p></html>"


def file(name):
    return f"https://drive.google.com/file/d/{name}-file-id-0/view"


def listing(entries):
    return "".join(
        f'<div><a href="{link}"><div class="flip-entry-title">{name}</div></a></div>'
        for name, link in entries.items()
    )


def download(text):
    return Http(200, text, {"Content-Type": "application/octet-stream"})


@pytest.fixture
def drive(encoder, server, monkeypatch):
    """What each id gives."""
    monkeypatch.setenv("ITOGI_DRIVE_URL", server.root)
    held = {}

    def by_id(request):
        return held.get(parse_qs(urlsplit(request.path).query)["id"][0], Http(404))

    server.routes |= dict.fromkeys(["/embeddedfolderview", "/uc", "/download"], by_id)
    return held


def test_a_folder_is_read_to_the_bottom_and_every_file_is_accounted_for(drive, server):
    server.routes["/document/d/notes-doc-id/export"] = download(OVEN)
    drive |= {
        "top-folder-id": listing(
            {
                "../bridge.txt": file("bridge"),
                "inner": INNER,
                "notes": "https://docs.google.com/document/d/notes-doc-id/edit",
                "busy.txt": file("busy"),
                "closed.txt": file("closed"),
            }
        ),
        "inner-folder-id": listing({"bees.txt": file("bees"), "back": TOP}),
        "bridge-file-id-0": download(BRIDGE),
        "bees-file-id-0": '<form id="download-form" action="/download">'
        '<input type="hidden" name="id" value="confirmed"></form>',
        "confirmed": download(BEES),
        "busy-file-id-0": QUOTA,
        "closed-file-id-0": SIGN_IN,
    }
    digest = itogi.digest(f"{TOP}?usp=sharing")
    assert {one.name: one.reason for one in digest.sources} == {
        "../bridge.txt": None,
        "inner/bees.txt": None,
        "notes": None,
        "busy.txt": "Drive refuses it for now: too many downloads",
        "closed.txt": "it is not shared with anyone who has the link",
    }
    assert not digest.complete
    assert "Google" not in texts_of(digest)


def test_a_folder_of_over_fifty_files_is_read_whole(drive):
    drive["top-folder-id"] = listing({f"{at}.txt": file(f"n{at}") for at in range(55)})
    drive |= {f"n{at}-file-id-0": download(f"Shed {at} holds {at} spades.") for at in range(55)}
    assert [one.status for one in itogi.digest(TOP).sources] == ["read"] * 55


def test_a_folder_that_is_not_shared_is_an_error(drive):
    drive["top-folder-id"] = SIGN_IN
    with pytest.raises(itogi.InputError, match="not shared"):
        itogi.digest(TOP)
