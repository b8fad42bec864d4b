import socket

import pytest

from tests.servers import API

TOKEN = "0123456789abcdef0123"
ORDER = {"kind": "minutes", "text": "Ann: Hello."}


@pytest.fixture
def locked(new_site, monkeypatch):
    monkeypatch.setenv("ITOGI_TOKEN", TOKEN)
    monkeypatch.setenv("ITOGI_HOSTS", '["minutes.example"]')
    return new_site(follow_redirects=False).http


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(one, 200) for one in ("localhost:8800", "127.0.0.1", "[::1]:8800", "LOCALHOST")],
        *[(one, 400) for one in ("evil.example", "localhost.evil.example", "192.0.2.1", "", "[")],
    ],
)
def test_it_answers_only_to_loopbacks_names(api, host, status):
    for path in ("/", f"{API}/jobs"):
        assert api.http.get(path, headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://evil.example"},
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "document"},
    ],
)
def test_another_site_cannot_post(api, headers):
    assert api.http.post(f"{API}/jobs", json=ORDER, headers=headers).status_code == 403
    assert api.http.post("/jobs", data=ORDER, headers=headers).status_code == 403
    assert api.get("/jobs")["total"] == 0


def test_another_site_can_link_to_a_page_but_not_embed_it(api):
    def status(use):
        return api.http.get(
            "/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": use}
        ).status_code

    assert (status("document"), status("iframe"), status("script")) == (200, 403, 403)


@pytest.mark.parametrize(
    ("options", "settings", "cause"),
    [
        (["--host", "0.0.0.0"], {}, "needs an access token"),
        (["--host", ""], {}, "needs an access token"),
        ([], {"ITOGI_HOSTS": '["minutes.example"]'}, "needs an access token"),
        ([], {"ITOGI_TOKEN": "short"}, "under 16 characters"),
        ([], {"ITOGI_TEMPORAL": "127.0.0.1:1"}, "both PostgreSQL and Temporal"),
        ([], {"ITOGI_DATABASE": "mysql://me:secret@127.0.0.1/x"}, "not a PostgreSQL URL"),
    ],
)
def test_it_refuses_to_start(cli, monkeypatch, options, settings, cause):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    result = cli("serve", "--port", 0, *options)
    assert (result.exit_code, cause in result.stderr, "me:secret" in result.stderr) == (
        2,
        True,
        False,
    )


def test_a_port_that_is_taken_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert (result.exit_code, "Choose another --host or --port" in result.stderr) == (1, True)


def test_with_a_token_everything_but_health_needs_it(locked):
    for path in (f"{API}/jobs", f"{API}/openapi.json", "/metrics"):
        assert locked.get(path).status_code == 401
        assert locked.get(path, headers={"authorization": f"Bearer {TOKEN}x"}).status_code == 401
        assert locked.get(path, headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert locked.get("/tasks").headers["location"] == "/sign-in?next=%2Ftasks"
    assert "You are signed out" in locked.post("/jobs", headers={"hx-request": "true"}).text
    assert locked.get("/static/%2e%2e/guard.py").status_code == 404
    statuses = [
        locked.get("/healthz", headers={"host": one}).status_code
        for one in ("minutes.example", "192.0.2.1:8800", "evil.example")
    ]
    assert statuses == [200, 200, 400]


def test_signing_in_sets_a_cookie_that_is_not_the_token(locked):
    assert locked.post("/sign-in", data={"token": "ошибка"}).status_code == 403
    signed = locked.post("/sign-in", data={"token": TOKEN, "next": "//evil.example"})
    assert signed.headers["location"] == "/"
    assert "HttpOnly" in signed.headers["set-cookie"] and TOKEN not in signed.headers["set-cookie"]
    assert locked.get("/tasks").status_code == 200
    locked.post("/sign-out")
    assert locked.get("/tasks").status_code == 303


def test_an_upload_over_the_limit_is_refused_whether_or_not_it_states_its_size(
    new_site, monkeypatch
):
    monkeypatch.setenv("ITOGI_UPLOAD_MEGABYTES", "0.01")
    api = new_site()
    stated = api.http.build_request(
        "POST", f"{API}/jobs/files", files={"files": ("a.txt", b"a" * 20_000)}
    )
    kind = {"content-type": stated.headers["content-type"]}
    unstated = api.http.post(f"{API}/jobs/files", content=iter([stated.read()]), headers=kind)
    for refused in (api.http.send(stated), unstated):
        assert (refused.status_code, refused.json()["cause"]) == (
            413,
            "The upload is over the limit of 0.01 MB",
        )
    assert api.get("/jobs")["total"] == 0
