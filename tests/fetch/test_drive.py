"""Google Drive's pages, as a server of the tests' own plays them."""

from urllib.parse import parse_qs, urlsplit

import pytest

import itogi
from tests.fake_server import Http
from tests.texts import BEES, BRIDGE, OVEN, page, texts_of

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


@pytest.mark.parametrize("reply", [SIGN_IN, Http(401), Http(404)])
def test_a_folder_that_is_not_shared_is_an_error(drive, reply):
    drive["top-folder-id"] = reply
    with pytest.raises(itogi.InputError, match="not shared"):
        itogi.digest(TOP)


def test_an_empty_folder_inside_is_no_loss(drive):
    drive["top-folder-id"] = listing({"inner": INNER, "bees.txt": file("bees")})
    drive["inner-folder-id"] = '<div class="flip-entries"></div>'
    drive["bees-file-id-0"] = download(BEES)
    assert itogi.digest(TOP).complete


def test_a_links_resource_key_goes_with_its_request(drive, server):
    drive["top-folder-id"] = listing({"bees.txt": f"{file('bees')}?resourcekey=0-b"})
    drive["bees-file-id-0"] = download(BEES)
    itogi.digest(f"{TOP}?resourcekey=0-a&usp=sharing")
    assert [one.path.partition("resourcekey=")[2] for one in server.others] == ["0-a", "0-b"]


@pytest.mark.parametrize(
    "place",
    ["/drive/folders/top-folder-id", "/document/d/notes-doc-id/edit", "/file/d/some-file-id"],
)
def test_an_open_link_may_lead_to_a_folder_a_document_or_a_file(drive, server, place):
    server.routes |= {
        "/open": Http(302, "", {"Location": place}),
        place: "<html>The viewer</html>",
        "/document/d/notes-doc-id/export": download(BEES),
    }
    drive["top-folder-id"] = listing({"bees.txt": file("bees")})
    drive |= dict.fromkeys(["bees-file-id-0", "some-file-id"], download(BEES))
    link = f"https://drive.google.com/open?id={place.split('/')[3]}&usp=drive_fs"
    assert "honey" in texts_of(itogi.digest(link))


def test_a_page_is_a_file_if_it_is_attached_whatever_its_name(drive):
    drive["top-folder-id"] = listing({"bees": file("bees"), "closed.html": file("closed")})
    drive["bees-file-id-0"] = Http(200, page(BEES), {"Content-Disposition": "attachment; a=b"})
    drive["closed-file-id-0"] = SIGN_IN
    assert [one.status for one in itogi.digest(TOP).sources] == ["read", "skipped"]


def test_a_confirmation_keeps_the_query_of_its_form(drive):
    drive["bees-file-id-0"] = (
        '<form id="download-form" action="/download?id=confirmed">'
        '<input type="hidden" name="confirm" value="t"></form>'
    )
    drive["confirmed"] = download(BEES)
    assert "honey" in texts_of(itogi.digest(file("bees")))
