"""The routes of dumps and profiles: who may ask, what they cost, and when they end."""

import base64
import contextlib
import http.client
import json
import os
import re
import select
import shutil
import subprocess
import urllib.parse

import pytest

from harness import Exporter, wait_for
from jdks import conda_program
from stacks.shop import Shop, holds_secret, run
from vm.programs import eventually

CODE_ROUTES = [
    "/api/v1/threads",
    "/api/v1/profile?seconds=1",
    "/debug/pprof/profile?seconds=1",
    "/debug/pprof/wall?seconds=1",
]
LONG_PROFILE = "/debug/pprof/profile?seconds=120"
REMOTE = "127.0.0.2"
BCRYPT_OF_U_STAR_U = "$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW"


@pytest.fixture(scope="module")
def shop():
    with Shop() as running:
        yield running


def with_target(exporter):
    """On a busy machine it may serve before it has found the JVM."""
    exporter.wait_for(lambda page: page.series("target_info"), "the target")
    return exporter


@pytest.fixture(scope="module")
def exporter(shop, tmp_path_factory):
    with Exporter(tmp_path_factory.mktemp("routes") / "jvmpulse.log", f"--target.pid={shop.pid}") as running:
        yield with_target(running)


def send(exporter, path, headers=None, source="127.0.0.1"):
    """The connection, from which the answer is still to be read."""
    address = urllib.parse.urlsplit(exporter.url).netloc
    connection = http.client.HTTPConnection(address, timeout=60, source_address=(source, 0))
    connection.request("GET", path, headers=headers or {})
    return contextlib.closing(connection)


def answer_on(connection):
    response = connection.getresponse()
    return response.status, response.read()


def ask(*request, **options):
    with send(*request, **options) as connection:
        return answer_on(connection)


def fill_with_profiles(exporter, cleanup):
    """Sends one long request more than are taken at once, and returns those that were."""
    with_target(exporter)
    connections = [cleanup(send(exporter, LONG_PROFILE)) for _ in range(5)]
    refused = wait_for(lambda: select.select([one.sock for one in connections], [], [], 0)[0], "a refusal")
    connections.sort(key=lambda one: one.sock in refused)
    assert answer_on(connections.pop())[0] == 429
    return connections


@pytest.mark.timeout(900)  # Go compiles pprof at its first use
def test_go_tool_pprof_reads_both_routes_and_their_refusals(shop, exporter, tmp_path):
    go = shutil.which("go") or conda_program("go")

    def pprof(route):
        return subprocess.run(
            [go, "tool", "pprof", "-top", "-cum", "-lines", "-nodefraction=0", exporter.url + route],
            env={**os.environ, "PPROF_TMPDIR": str(tmp_path), "no_proxy": "127.0.0.1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ).stdout

    wall = pprof("/debug/pprof/wall?seconds=1")
    assert "Type: wall" in wall and re.search(r"% +Shop.book Shop.java:\d+", wall)
    assert "from 1 to 120" in pprof("/debug/pprof/profile?seconds=121")

    def shows_the_busy_thread():
        cpu = pprof(f"/debug/pprof/profile?seconds=1&target={shop.pid}")
        assert "Type: cpu" in cpu and "Shop.lambda$start$0 Shop.java" in cpu and "Shop.book" not in cpu

    with shop.working():
        eventually(shows_the_busy_thread)


@pytest.mark.parametrize("route", CODE_ROUTES)
def test_a_remote_client_gets_403_and_the_way_in(exporter, route):
    status, body = ask(exporter, route, source=REMOTE)
    assert status == 403 and b"Shop" not in body
    assert all(way in body for way in (b"port-forward", b"--web.config.file", b"--web.share-code"))


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:10147"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Sec-Fetch-Site": "cross-site"},
        {**{f"Filler-{number}": "x" for number in range(70)}, "Forwarded": "for=192.0.2.7"},
    ],
    ids=["rebinding", "proxy", "other site", "proxy behind many headers"],
)
def test_loopback_alone_is_not_enough(exporter, headers):
    assert ask(exporter, "/api/v1/threads", headers)[0] == 403


def test_a_password_or_the_switch_lets_a_remote_client_in(shop, start_exporter, tmp_path):
    (tmp_path / "web.yml").write_text(json.dumps({"basic_auth_users": {"ops": BCRYPT_OF_U_STAR_U}}))
    guarded = start_exporter(
        f"--target.pid={shop.pid}", f"--web.config.file={tmp_path}/web.yml", "--web.share-code"
    )
    assert ask(guarded, "/api/v1/threads")[0] == 401
    guarded = start_exporter(f"--target.pid={shop.pid}", f"--web.config.file={tmp_path}/web.yml")
    password = {"Authorization": "Basic " + base64.b64encode(b"ops:U*U").decode(), "Host": "jvmpulse.example"}
    wait_for(lambda: b"jvmpulse_target_info{" in ask(guarded, "/metrics", password)[1], "the target")
    assert ask(guarded, "/api/v1/threads", password, source=REMOTE)[0] == 200

    (tmp_path / "jvmpulse.yml").write_text("web: {share-code: true}")
    shared = start_exporter(f"--target.pid={shop.pid}", f"--config.file={tmp_path}/jvmpulse.yml")
    assert ask(with_target(shared), "/api/v1/threads", source=REMOTE)[0] == 200


def test_no_output_has_the_secret_and_no_public_one_has_stacks_or_requests(shop, exporter):
    exporter.wait_for(lambda page: page.value("finding", finding="deadlock"), "the deadlock")
    with shop.working():
        private = [ask(exporter, route) for route in CODE_ROUTES]
    public = [
        ask(exporter, route, source=REMOTE)
        for route in ("/", "/metrics", "/api/v1/status", "/api/v1/status?target=Shop")
    ]
    assert {status for status, _ in private + public} == {200}
    assert b"card=4111" in private[0][1] and b"lambda$start$0" in private[0][1]
    printed = [
        run(*command, f"--target.pid={shop.pid}", "--duration=1s").stdout
        for command in (["check"], ["top", "--once"], ["top", "--json"])
    ]
    assert all(b"Shop" in output for output in printed)
    assert not any(holds_secret(body) for _, body in private)
    for output in [*(body for _, body in public), *printed, exporter.log().encode()]:
        assert not holds_secret(output) and b"card=" not in output and b"lambda$start$0" not in output


@pytest.mark.parametrize(
    "query, status, words",
    [
        ("seconds=0", 400, b"from 1 to 120"),
        ("seconds=1e9", 400, b"from 1 to 120"),
        ("kind=heap", 400, b"cpu or wall"),
        ("target=%1b%0anobody", 404, b"name ??nobody; in sight: Shop (pid "),
    ],
)
def test_a_bad_parameter_is_refused(exporter, query, status, words):
    answer = ask(exporter, "/api/v1/profile?" + query)
    assert answer[0] == status and words in answer[1]


def test_no_read_memory_holds_for_the_routes(shop, start_exporter):
    exporter = with_target(start_exporter(f"--target.pid={shop.pid}", "--no-read-memory"))
    status, body = ask(exporter, "/api/v1/threads")
    assert status == 503 and b"--no-read-memory" in body


def test_long_profiles_hold_up_nothing_else_and_end_when_their_clients_leave(shop, start_exporter):
    exporter = start_exporter(f"--target.pid={shop.pid}")
    with contextlib.ExitStack() as clients:
        fill_with_profiles(exporter, clients.enter_context)
        assert [ask(exporter, route)[0] for route in ("/metrics", "/-/healthy", "/api/v1/threads")] == [
            200
        ] * 3
    wait_for(lambda: ask(exporter, "/debug/pprof/wall?seconds=1")[0] == 200, "a free place")


def test_profiles_end_when_jvmpulse_stops(shop, start_exporter, cleanup):
    exporter = start_exporter(f"--target.pid={shop.pid}")
    connections = fill_with_profiles(exporter, cleanup)
    assert exporter.stop() == 0
    for connection in connections:
        with contextlib.suppress(http.client.HTTPException, ConnectionError):  # the server may close first
            assert answer_on(connection)[0] == 503


def test_profiles_end_with_their_jvm(start_exporter, cleanup):
    jvm = cleanup(Shop())
    connections = fill_with_profiles(start_exporter(f"--target.pid={jvm.pid}"), cleanup)
    jvm.kill()
    assert [answer_on(connection)[0] for connection in connections] == [410] * 4
