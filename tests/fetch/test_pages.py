"""Fetching, against servers of the tests' own on loopback."""

import gzip
import shutil
import ssl
import subprocess
import time

import httpx2
import pytest

import itogi
from itogi.fetch import client
from itogi.fetch.addresses import identity, is_public
from itogi.fetch.client import Fetcher, FetchError, in_parallel
from itogi.fetch.pages import stand_in
from tests.fake_server import Http
from tests.readers.papers import pdf_of
from tests.texts import BEES, BRIDGE, OVEN, page, texts_of


def fetched(url, is_users=True, **limits):
    fetcher = Fetcher(**{"megabytes": 0.1, "seconds": 20, "redirects": 2} | limits)
    return in_parallel([lambda: fetcher.get(url, is_users)])[0]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Http(404, page(BEES)), "error page (HTTP 404)"),
        (Http(403), "blocked (HTTP 403)"),
        (Http(200, "x" * 200_000), "over the limit"),
        (Http(200, "x" * 200_000, {"Content-Length": None}), "over the limit"),
        (Http(200, gzip.compress(b"x" * 10**6), {"Content-Encoding": "gzip"}), "over the limit"),
        (Http(200, "cut short", {"Content-Length": 500}), "cannot be reached"),
        (Http(302, "", {"Location": "/page"}), "redirects more than 2"),
        (Http(302, "", {"Location": "file:///no/such/file"}), "not a web address"),
    ],
)
def test_a_failure_names_its_cause(server, reply, cause):
    server.routes["/page"] = reply
    assert cause in fetched(f"{server.root}/page").cause


def test_a_slow_page_is_given_up(server):
    server.routes["/page"] = lambda _: time.sleep(5)
    assert "took over 0.2 s" in fetched(f"{server.root}/page", seconds=0.2).cause


def test_only_the_address_that_the_user_typed_may_be_private(server, new_server):
    other = new_server()
    server.routes["/away"] = Http(302, "", {"Location": f"{other.root}/page"})
    other.routes["/page"] = "Hello"
    for result in (
        fetched(f"{server.root}/away"),
        fetched(f"{other.root}/page", is_users=False),
        fetched(f"http://localhost:{other.server_port}/page", is_users=False),
    ):
        assert isinstance(result, FetchError)
        assert "private address" in result.cause
    assert not other.others
    assert fetched(f"{server.root}/away", allow_private=True).body == b"Hello"


def test_the_request_goes_to_the_address_that_was_checked(server, monkeypatch):
    async def looked_up(host):
        return ["127.0.0.1"]

    monkeypatch.setattr(client, "addresses_of", looked_up)
    monkeypatch.setattr(client, "is_public", lambda _: True)
    monkeypatch.setenv("no_proxy", "*")
    server.routes["/page"] = "Hello"
    host = f"news.invalid:{server.server_port}"
    assert fetched(f"http://{host}/page", is_users=False).body == b"Hello"
    assert server.others[0].headers["Host"] == host


def test_an_address_that_is_down_gives_way_to_the_hosts_next(server, monkeypatch):
    async def looked_up(host):
        return ["192.0.2.1", "127.0.0.1"]

    async def send(transport, request):
        if request.url.host != "127.0.0.1":
            raise httpx2.ConnectError("no route")
        return await really_send(transport, request)

    really_send = httpx2.AsyncHTTPTransport.handle_async_request
    monkeypatch.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", send)
    monkeypatch.setattr(client, "addresses_of", looked_up)
    monkeypatch.setattr(client, "is_public", lambda _: True)
    monkeypatch.setenv("no_proxy", "*")
    server.routes["/page"] = "Hello"
    url = f"http://news.invalid:{server.server_port}/page"
    assert fetched(url, is_users=False).body == b"Hello"


def test_an_unusable_proxy_is_named(server, monkeypatch):
    monkeypatch.setattr(client, "is_public", lambda _: True)
    monkeypatch.setenv("all_proxy", server.root.replace("http", "socks"))
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert "proxy" in fetched(f"{server.root}/page").cause


def test_an_offices_own_authority_is_trusted_on_its_own_network(server, tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    line = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=office -addext"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run(
        [*line.split(), "subjectAltName=IP:127.0.0.1", *files], check=True, capture_output=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    accept = server.finish_request

    def securely(connection, address):
        with tls.wrap_socket(connection, server_side=True) as secure:
            accept(secure, address)

    server.finish_request, server.routes["/page"] = securely, "Hello"
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setattr(client, "_tls", httpx2.create_ssl_context, raising=False)
    assert fetched(f"{server.root}/page".replace("http", "https")).body == b"Hello"


def test_private_addresses_are_known_in_every_spelling():
    private = "127.0.0.1 10.1.2.3 192.168.0.1 169.254.0.7 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: "
    private += "fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not any(map(is_public, private.split()))
    assert all(map(is_public, ["93.184.216.34", "2a02:6b8::1", "::ffff:93.184.216.34"]))


def test_links_to_one_page_are_one():
    same = [
        "https://example.org/a?x=1&y=2",
        "http://WWW.Example.org:80/a/?y=2&utm_source=mail&x=1#top",
    ]
    assert len(set(map(identity, same))) == 1
    assert identity("https://example.org/a?x=2&y=2") != identity(same[0])


@pytest.mark.parametrize("site", ["https://example.org/", "https://example.org/?q="])
def test_links_escaped_in_windows_1251_stay_apart(site):
    assert identity(f"{site}%EF%E5%F7%FC") != identity(f"{site}%EC%EE%F1%F2")


@pytest.mark.parametrize(
    "text", ["404 Not Found", "Just a moment...", "Подтвердите, что вы не робот", "Access denied"]
)
def test_a_short_barrier_is_known_and_an_article_about_it_is_not(text):
    assert stand_in("", text)
    assert not stand_in(text, BRIDGE * 4)


def test_pages_are_digested_without_their_furniture_and_errors(encoder, server):
    server.routes |= {
        "/bridge": page(BRIDGE),
        "/oven": Http(
            200, page(OVEN).encode("koi8-r"), {"Content-Type": "text/html; charset=koi8-r"}
        ),
        "/bees": Http(200, pdf_of(BEES.split("\n\n")), {"Content-Type": "application/pdf"}),
        "/soft": page("Sorry, this page was not found on our server."),
    }
    root = server.root.replace("//", "//ann:secret@")
    names = ("bridge", "bridge#top", "oven", "bees", "soft", "gone")
    digest = itogi.digest([f"{root}/{name}" for name in names])
    assert [one.status for one in digest.sources] == ["read"] * 3 + ["skipped"] * 2
    assert not digest.complete
    assert all(words in texts_of(digest) for words in ("girders", "Твери", "honey"))
    assert not any(word in texts_of(digest) for word in ("newsletter", "cookie", "Sorry"))
    assert "secret" not in digest.model_dump_json()
