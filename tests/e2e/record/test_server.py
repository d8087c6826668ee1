"""The commands with --server: what they print, how they sign in, and what they say of a bad server."""

import gzip
import itertools
import json
import os
import re
import socket
import subprocess

import pytest

from harness import BINARY, Exporter, wait_for
from record.stand_ins import API_HEADER, StandIn, as_jvmpulse, make_certificate, proxy_to, tls_context
from stacks.shop import Shop
from views.test_top import Terminal
from vm.programs import eventually

PASSWORD = "U*U"
ITS_BCRYPT = "$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW"
STEERING = "\x1b]0;title\x07\x9b2J\r\u202e"


def run(*arguments, **variables):
    """With a long timeout for a busy machine, unless the test gives one."""
    words = [str(word) for word in arguments]
    if any(word.startswith("--server=") for word in words[1:]) and "--server.timeout" not in " ".join(words):
        words.append("--server.timeout=60s")
    return subprocess.run([BINARY, *words], capture_output=True, text=True, errors="surrogateescape",
                          env={**os.environ, **variables}, timeout=150)


def output_of(*arguments, **variables):
    done = run(*arguments, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout


def failure_of(*arguments, status=1, **variables):
    done = run(*arguments, **variables)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1), done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def shop():
    with Shop() as running:
        yield running


@pytest.fixture(scope="module")
def configuration(shop, tmp_path_factory):
    file = tmp_path_factory.mktemp("server") / "jvmpulse.yml"
    file.write_text(json.dumps({"target": {"pid": [shop.pid], "rules": [{"pid": shop.pid, "name": "till"}]}}))
    return file


@pytest.fixture(scope="module")
def exporter(configuration):
    with Exporter(configuration.with_name("jvmpulse.log"), f"--config.file={configuration}") as running:
        running.wait_for(lambda page: page.value("finding", finding="deadlock"), "the deadlock", 120)
        yield running


@pytest.fixture
def server(exporter):
    return f"--server={exporter.url}"


def test_a_dump_is_the_same_as_without_a_server(server, configuration):
    def groups_of(*flags):
        return sorted(output_of("threads", "--format=grouped", *flags).rstrip().split("\n\n")[1:])

    def compare():
        groups = groups_of(server)
        assert groups == groups_of(f"--config.file={configuration}")
        assert any(group.startswith("5 threads of clerk") for group in groups)
    eventually(compare)
    assert "\n\tat Shop.book(Shop.java:" in output_of("threads", server)
    assert json.loads(output_of("threads", "--format=json", server))["target"] == "till"


def test_a_profile_comes_in_each_format(server):
    def profile(name):
        return output_of("profile", "--kind=wall", "--duration=1s", f"--format={name}", server)
    assert re.search(r"Share +Time +Pool.*Shop.book:\d+", profile("text"), re.DOTALL)
    assert re.search(r"^\[clerk\];.*Shop.book \d+$", profile("collapsed"), re.MULTILINE)
    assert 'class="profile-data"' in profile("html")
    pprof = subprocess.check_output(
        [BINARY, "profile", "--kind=wall", "--duration=1s", "--format=pprof", server, "--server.timeout=60s"])
    assert b"Shop.book" in gzip.decompress(pprof)
    assert "120 s at most" in failure_of("profile", "--duration=3m", server, status=2)


def test_top_and_check_know_the_servers_findings(server, shop):
    top, check = output_of("top", "--once", server), output_of("check", server)
    assert re.search(rf"Service +State.*\(till\): pid {shop.pid}.*\n! .*\(critical", top, re.DOTALL)
    assert re.search(r"till \(pid .*Finding .*\(deadlock, critical.*\n1 target, \d finding", check, re.DOTALL)
    [target] = json.loads(output_of("top", "--json", shop.pid, server))["targets"]
    assert target["name"] == "till" and "history" in target
    for command in ("top", "check"):
        assert run(command, "--fail-on=critical", server).returncode == 4


def test_memory_and_the_report_come_from_the_server_too(server, shop):
    assert output_of("memory", "Shop (till)", server).startswith(f"till (pid {shop.pid}): memory")
    assert '"name":"deadlock"' in output_of("report", "Shop (till)", "--since=1h", server)
    assert [run(command, "tills", server).returncode for command in ("memory", "report")] == [3, 3]


def test_with_no_jvm_the_status_is_3(start_exporter):
    server = f"--server={start_exporter('--target.match=^no such process$').url}"

    def check():
        assert [run(command, server).returncode for command in ("check", "top", "threads")] == [3, 3, 3]
    eventually(check)


def test_every_name_that_a_table_shows_is_a_target(server, shop, configuration):
    title = re.search(r"^Service .*\n(.+?)  ", output_of("top", server), re.MULTILINE)[1]
    assert title == "Shop (till)"
    for name in (title, "Shop (ti~", "Shop", "till", f"till (pid {shop.pid})", shop.pid):
        assert f"{title}: pid {shop.pid}" in output_of("top", name, server)
    for place in (server, f"--config.file={configuration}"):
        assert output_of("threads", "--format=grouped", title, place).startswith("till (pid")
        assert f"in sight: till (pid {shop.pid})" in failure_of("threads", "tills", place, status=3)
    assert run("top", "tills", server).returncode == 3


def test_the_live_top_shows_stacks_and_outlasts_its_server(exporter, cleanup, tmp_path):
    is_down = False
    forward = proxy_to(exporter)
    proxy = cleanup(StandIn(lambda request: request.reply(502) if is_down else forward(request)))
    terminal = cleanup(Terminal(tmp_path, f"--server={proxy.url}", "--server.timeout=60s"))
    terminal.wait_for(r"Service +State.*Shop \(till\)")
    terminal.run("send-keys", "s")
    terminal.wait_for(r"Most are at\nclerk +5 +5 lock")
    terminal.run("send-keys", "Left", "Enter")
    terminal.wait_for(r"Shop \(till\): pid")
    is_down = True
    terminal.wait_for(r"\A(?!.*Shop).*keeps asking.*answers 502")
    is_down = False
    terminal.wait_for(r"Shop \(till\): pid")
    terminal.run("send-keys", "q")
    terminal.wait_for("status 0")


def test_it_takes_an_address_as_it_is_typed_or_pasted(exporter, cleanup):
    port = exporter.url.rpartition(":")[2]
    prefixed = cleanup(StandIn(proxy_to(exporter, "/team/jvm"))).url
    under_metrics = cleanup(StandIn(proxy_to(exporter, "/metrics"))).url
    for address in (f"localhost:{port}", f":{port}", f"{exporter.url}/", f"{exporter.url}/metrics",
                    f"{exporter.url}/#till?view=threads", f"{exporter.url}/own/telemetry-path",
                    f"{prefixed}/team/jvm/", f"{prefixed}/team/jvm/api/v1/status?target=till",
                    f"{under_metrics}/metrics"):
        assert "Shop (till)" in output_of("top", f"--server={address}"), address
    assert "is not jvmpulse" in failure_of("top", f"--server={prefixed}/team")


def test_a_password_comes_from_a_file_or_the_environment_and_is_never_shown(start_exporter, tmp_path):
    (tmp_path / "web.yml").write_text(json.dumps({"basic_auth_users": {"ann": ITS_BCRYPT}}))
    url = start_exporter(f"--web.config.file={tmp_path}/web.yml", f"--target.pid={os.getpid()}").url
    wait_for(lambda: run("top", f"--server={url}", "--server.user=ann", JVMPULSE_PASSWORD=PASSWORD)
             .returncode == 0, "the target")
    (tmp_path / "password").write_bytes(f"\ufeff{PASSWORD}\r\n".encode())
    assert output_of("top", f"--server={url.replace('//', '//ann@')}",
                     f"--server.password-file={tmp_path}/password", JVMPULSE_PASSWORD="another")
    assert "needs a password (401)" in failure_of("top", f"--server={url}")
    errors = [failure_of("top", f"--server={url}", "--server.user=ann", JVMPULSE_PASSWORD="hunter2"),
              failure_of("top", f"--server={url.replace('//', '//ann:hunter2@')}"),
              failure_of("top", f"--server={url.replace('//', '//ann:hunter2/x@')}", status=2),
              failure_of("top", f"--server={url}", "--server.user=ann:hunter2", status=2),
              failure_of("top", f"--server={url}", "--server.password=hunter2", status=2)]
    assert "does not accept this user and password" in errors[0] and "hunter2" not in "".join(errors)


def test_a_redirect_is_not_followed(cleanup):
    elsewhere = cleanup(StandIn(as_jvmpulse(b"{}")))
    moved = cleanup(StandIn(lambda request: request.reply(302, headers={"Location": elsewhere.url})))
    error = failure_of("top", f"--server={moved.url}", "--server.user=ann", JVMPULSE_PASSWORD=PASSWORD)
    assert f"redirects to {elsewhere.url}" in error and elsewhere.seen == []


def test_a_refusal_of_code_names_the_way_in(exporter, cleanup):
    proxy = cleanup(StandIn(proxy_to(exporter, headers={"X-Forwarded-For": "192.0.2.1"})))
    assert re.search(r"\(403\).*proxy.*--web.share-code", failure_of("threads", f"--server={proxy.url}"))


def test_tls_is_verified(exporter, cleanup, tmp_path):
    own = make_certificate(tmp_path, "own", "DNS:localhost")
    other = make_certificate(tmp_path, "other", "DNS:localhost")
    proxy = cleanup(StandIn(proxy_to(exporter), tls_context(*own)))
    by_name, trusting = f"--server=localhost:{proxy.server_port}", f"--server.ca-file={own[0]}"
    by_address = f"--server={proxy.url}"
    assert "not trusted" in failure_of("top", by_address, "--server.name=localhost", "--server.user=ann",
                                       JVMPULSE_PASSWORD=PASSWORD)
    assert "not trusted" in failure_of("top", by_name, f"--server.ca-file={other[0]}")
    assert "not made out to the name 127.0.0.1" in failure_of("top", by_address, trusting)
    assert "not made out to the name shop" in failure_of("top", by_name, trusting, "--server.name=shop")
    assert "https://" in failure_of("top", by_name)
    assert proxy.seen == []
    assert "Shop (till)" in output_of("top", by_name, trusting)
    assert "Shop (till)" in output_of("top", by_address, trusting, "--server.name=localhost")
    assert "Shop (till)" in output_of("top", by_name.replace("=", "=https://"), SSL_CERT_FILE=str(own[0]))
    assert "http" in failure_of("top", f"--server={exporter.url.replace('http', 'https')}").split(" ", 2)[2]
    assert "PEM CA" in failure_of("top", by_name, f"--server.ca-file={own[1]}", status=2)


def test_a_client_certificate_is_shown(exporter, cleanup, tmp_path):
    own = make_certificate(tmp_path, "own", "IP:127.0.0.1")
    certificate, key = make_certificate(tmp_path, "ann", "DNS:ann")
    proxy = cleanup(StandIn(proxy_to(exporter), tls_context(*own, client_ca=certificate)))
    flags = [f"--server={proxy.url}", f"--server.ca-file={own[0]}"]
    assert "client certificate" in failure_of("top", *flags)
    assert "Shop (till)" in output_of("top", *flags, f"--server.cert-file={certificate}",
                                      f"--server.key-file={key}")


def older_jvmpulse(request):
    request.reply(200, b"OK\n" if request.path == "/-/ready" else b'{"version":"0.2.0","targets":[]}')


def endless_headers(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\n")
    while True:
        request.wfile.write(b"More: of the same\r\n" * 1000)


def trickle(request):
    request.reply(200, iter(lambda: b"" if request.server.closing.wait(0.1) else b" ", b""), API_HEADER)


def cut_short(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nOK")


BAD_SERVERS = {
    "older": (older_jvmpulse, r"an older jvmpulse \(0.2.0\)"),
    "another program": (lambda request: request.reply(200, b"<html>"), "is not jvmpulse"),
    "not found": (lambda request: request.reply(404), "is not jvmpulse: it answers 404"),
    "not HTTP": (lambda request: request.wfile.write(b"SSH-2.0-x\r\n"), "is not HTTP"),
    "bad gateway": (lambda request: request.reply(502), "cannot reach jvmpulse"),
    "cut short": (cut_short, "closed the connection"),
    "huge": (as_jvmpulse(itertools.repeat(b" " * 2**20)), "limit of 64 MiB"),
    "endless headers": (endless_headers, "endless headers|limit of"),
    "no JSON": (as_jvmpulse(b"{"), "cannot read"),
    "other JSON": (as_jvmpulse(b'{"header": 7}'), "cannot read"),
    "deep JSON": (as_jvmpulse(b"[" * 10**6 + b"]" * 10**6), "cannot read"),
    "stalled": (as_jvmpulse(b"Sampling has stalled.", "text/plain", 503), "503 .*Sampling has stalled"),
}


@pytest.mark.parametrize("answer, message", BAD_SERVERS.values(), ids=BAD_SERVERS)
def test_a_bad_server_is_named_as_such(cleanup, answer, message):
    url = cleanup(StandIn(answer)).url
    assert re.search(f"{url} .*(?:{message})", failure_of("top", f"--server={url}"))


@pytest.mark.parametrize("answer", [lambda request: request.server.closing.wait(), trickle],
                         ids=["silent", "trickle"])
def test_a_server_that_hangs_is_given_up(cleanup, answer):
    error = failure_of("check", f"--server={cleanup(StandIn(answer)).url}", "--server.timeout=500ms")
    assert "no whole answer in 500 ms" in error


def test_a_refused_connection_and_idle_flags_are_explained():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server = f"--server=127.0.0.1:{closed.getsockname()[1]}"
        assert "Connection refused" in failure_of("check", server)
        assert "--target.pid has no effect" in failure_of("check", server, "--target.pid=1", status=2)
    assert "needs --server" in failure_of("check", "--server.user=ann", status=2)
    assert "after the name of the command" in failure_of(server, "check", status=2)
    for command in ("check", "top"):
        assert "hunter2" not in failure_of(command, "https://ann:hunter2@localhost", status=2)
    assert "needs an address" in failure_of("check", "--server", " ", status=2)


def test_a_servers_text_cannot_steer_the_terminal(cleanup):
    text = f"before{STEERING}after"
    top = {"header": text, "time": text, "fleet": [[text, "plain"]], "names": [], "why_no_target": text,
           "details": [{"name": text, "lines": [[text, text]]}], "worst": None, "too_early": False}
    check = {"text": text, "worst": None, "has_target": True, "search_blocked": False, "too_early": False}
    for command, answer in [("top", as_jvmpulse(json.dumps(top).encode())),
                            ("check", as_jvmpulse(json.dumps(check).encode())),
                            ("threads", as_jvmpulse(text.encode(), "text/plain")),
                            ("profile", as_jvmpulse(text.encode(), "text/plain")),
                            ("incidents", as_jvmpulse(text.encode(), "text/plain", 500))]:
        done = run(command, f"--server={cleanup(StandIn(answer)).url}")
        shown = done.stdout + done.stderr
        assert "before?]0;title??2J??after" in shown and shown.replace("\n", "").isprintable(), command
