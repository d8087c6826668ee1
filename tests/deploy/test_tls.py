"""TLS, client certificates and IPv6, served from a root that holds only the binary and its configuration."""
import contextlib
import json
import os
import shutil
import socket
import subprocess

import pytest

from tools import eventually, free_port, in_tree, make_certificate, run, running

HASH_OF_SECRET = "$2y$04$abcdefghijklmnopqrstuu2r9OfJnfCsdneAXAGHnS4UpFFP8WIrW"
SERVER = {"cert_file": "server.crt", "key_file": "server.key"}
MUTUAL = {"client_auth_type": "RequireAndVerifyClientCert", "client_ca_file": "ca.crt"}
PASSWORD = ["--user", "alice:secret"]
CLIENT = ["--cert", "client.crt", "--key", "client.key"]
STRANGER = ["--cert", "stranger.crt", "--key", "stranger.key"]


class Site:
    def __init__(self, root, binary):
        root.chmod(0o755)
        shutil.copy(binary, root / "jvmpulse")
        self.folder = root / "web"
        self.folder.mkdir()
        for name, issuer in [("ca", None), ("server", "ca"), ("client", "ca"), ("stranger", None)]:
            make_certificate(self.folder, name, issuer)
        self.port = free_port()
        self.log = self.folder / "log"
        self.command = [*in_tree(root, "65532:65532"), "/jvmpulse", "--web.config.file=/web/web.yml",
                        f"--web.listen-address=localhost:{self.port}",
                        f"--web.listen-address=[::1]:{self.port}"]

    def configure(self, has_users=True, **tls):
        users = {"basic_auth_users": {"alice": HASH_OF_SECRET}} if has_users else {}
        config = {"tls_server_config": {**SERVER, **tls}, **users}
        (self.folder / "web.yml").write_text(json.dumps(config))

    @contextlib.contextmanager
    def serving(self, **tls):
        self.configure(**tls)
        with running(*self.command, log=self.log) as exporter:
            eventually(lambda: self.status("/-/ready", *CLIENT) == 200)
            yield exporter

    def status(self, path, *options, host="127.0.0.1", trust="ca.crt"):
        """The HTTP status, or 0 when the handshake failed."""
        command = ["curl", "-s", "-o", "page", "-w", "%{http_code}", "--cacert", trust, *options,
                   f"https://{host}:{self.port}{path}"]
        return int(subprocess.run(command, cwd=self.folder, capture_output=True).stdout)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path, os.environ["JVMPULSE_BINARY"])


@pytest.mark.parametrize("host", ["127.0.0.1", "[::1]"])
def test_a_scrape_needs_the_password_and_a_probe_does_not(site, host):
    with site.serving():
        assert site.status("/metrics", *PASSWORD, host=host) == 200
        assert "jvmpulse_collector_state" in (site.folder / "page").read_text()
        assert site.status("/metrics", "--user", "alice:wrong", host=host) == 401
        assert [site.status(path, host=host) for path in ("/metrics", "/", "/-/healthy")] == [401, 401, 200]


def test_a_missing_or_foreign_client_certificate_is_refused(site):
    with site.serving(**MUTUAL):
        for version in ("1.2", "1.3"):
            statuses = [site.status("/metrics", "--tls-max", version, *PASSWORD, *client)
                        for client in (CLIENT, [], STRANGER)]
            assert statuses == [200, 0, 0]


def test_an_optional_client_certificate_is_still_verified(site):
    with site.serving(**{**MUTUAL, "client_auth_type": "VerifyClientCertIfGiven"}):
        assert [site.status("/-/healthy", *client) for client in (CLIENT, [], STRANGER)] == [200, 200, 0]


def test_a_client_certificate_or_ipv6_loopback_opens_the_routes_that_show_code(site):
    past_the_gate = 400
    route, remote = "/debug/pprof/wall?seconds=0", ["--interface", "127.0.0.2"]
    with site.serving(has_users=False, **{**MUTUAL, "client_auth_type": "VerifyClientCertIfGiven"}):
        statuses = [site.status(route, *remote, *client) for client in (CLIENT, [], STRANGER)]
        assert statuses == [past_the_gate, 403, 0]
        assert site.status(route, host="[::1]") == past_the_gate


def test_a_new_minimum_version_holds_without_a_restart(site):
    with site.serving():
        assert site.status("/-/healthy", "--tls-max", "1.2") == 200
        site.configure(min_version="TLS13")
        assert site.status("/-/healthy", "--tls-max", "1.2") == 0
        assert site.status("/-/healthy") == 200


def test_a_renewed_certificate_is_served_once_its_key_is_there_too(site):
    with site.serving():
        shutil.copy(site.folder / "stranger.crt", site.folder / "server.crt")
        assert site.status("/-/healthy") == 200
        eventually(lambda: "keeping the previous web configuration" in site.log.read_text())
        shutil.copy(site.folder / "stranger.key", site.folder / "server.key")
        assert site.status("/-/healthy", trust="stranger.crt") == 200
        assert site.status("/-/healthy") == 0


def test_stalled_handshakes_hold_up_neither_a_scrape_nor_the_exit(site):
    with site.serving() as exporter, contextlib.ExitStack() as stalled:
        for _ in range(30):
            stalled.enter_context(socket.create_connection(("127.0.0.1", site.port))).send(b"\x16\x03")
        assert site.status("/metrics", *PASSWORD) == 200
        exporter.terminate()
        assert exporter.wait() == 0


def test_an_address_without_a_host_serves_both_families(site):
    site.configure()
    command = [word for word in site.command if not word.startswith("--web.listen-address")]
    # The default address is every interface, so it gets a network of its own that has only loopback.
    network = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
    with running(*network, *command, log=site.log) as exporter:
        eventually(lambda: "https://" in site.log.read_text())
        for host in ("127.0.0.1", "[::1]"):
            assert run("nsenter", "--net", f"--target={exporter.pid}", "curl", "-sf", "--cacert",
                       site.folder / "ca.crt", f"https://{host}:10147/-/healthy")


@pytest.mark.parametrize("tls, cause", [
    ({"key_file": "client.key"}, "client.key: cannot use it as the unencrypted PEM key of server.crt"),
    ({"cert_file": "gone.crt"}, "gone.crt: cannot use it as a PEM certificate: No such file")])
def test_unusable_files_stop_the_start_by_name(site, tls, cause):
    site.configure(**tls)
    with pytest.raises(AssertionError, match=cause):
        run(*site.command, timeout=60)
