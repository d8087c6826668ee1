"""The binary leans on nothing of the system that it runs on: another distribution's, or an empty one."""

import os
import subprocess

import pytest

from harness import BINARY, Server
from record.stand_ins import StandIn, make_certificate, proxy_to, tls_context
from vm.programs import eventually

NO_JVM = "--target.match=^no such process$"
NO_JVM_STATUS = 3


@pytest.fixture
def with_etc(tmp_path):
    """Gives a prefix for a command whose /etc holds only {path: text}."""
    def prefix_for(files):
        etc = tmp_path / "etc"
        etc.mkdir()
        for path, text in files.items():
            (etc / path).parent.mkdir(parents=True, exist_ok=True)
            (etc / path).write_text(text)
        prefix = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"', etc]
        if subprocess.run([*prefix, "true"], stderr=subprocess.DEVNULL).returncode != 0:
            pytest.skip("needs the right to make a mount namespace")
        return prefix
    return prefix_for


def run(*arguments, prefix=(), **variables):
    return subprocess.run([*prefix, BINARY, *arguments], capture_output=True, text=True, timeout=120,
                          env={"PATH": os.environ["PATH"], **variables})


def assert_answers(url, *flags, **options):
    def ask():
        done = run("top", f"--server={url}", "--server.timeout=60s", *flags, **options)
        assert done.returncode == NO_JVM_STATUS, done.stderr
    eventually(ask)


@pytest.mark.parametrize("host, files", [
    ("localhost", {}),
    ("shop", {"nsswitch.conf": "hosts: module_of_the_host\n", "hosts": "127.0.0.1 shop\n"}),
], ids=["no_hosts_file", "no_nss_module"])
def test_a_name_is_found_to_listen_on_and_to_ask(host, files, with_etc, cleanup, tmp_path):
    prefix = with_etc(files)
    server = cleanup(Server([*prefix, BINARY, f"--web.listen-address={host}:0", NO_JVM], tmp_path / "log",
                            r"serves http://127.0.0.1(:\d+)"))
    assert_answers(host + server.url, prefix=prefix)


@pytest.mark.parametrize("bundle", ["ssl/certs/ca-certificates.crt", "pki/tls/certs/ca-bundle.crt",
                                    "ssl/ca-bundle.pem"], ids=["alpine", "rhel", "suse"])
def test_the_systems_cas_are_found(bundle, with_etc, start_exporter, cleanup, tmp_path):
    own = make_certificate(tmp_path, "own", "IP:127.0.0.1")
    other = make_certificate(tmp_path, "other", "IP:127.0.0.1")
    proxy = cleanup(StandIn(proxy_to(start_exporter(NO_JVM)), tls_context(*own)))
    prefix = with_etc({bundle: own[0].read_text()})
    assert_answers(proxy.url, prefix=prefix)
    refused = run("top", f"--server={proxy.url}", "--server.timeout=60s", prefix=prefix,
                  SSL_CERT_FILE=str(other[0]))
    assert "not trusted" in refused.stderr


def test_openssls_configuration_is_left_unread(start_exporter, cleanup, tmp_path):
    configuration = tmp_path / "openssl.cnf"
    configuration.write_text("config_diagnostics = 1\nopenssl_conf = init\n[init]\nproviders = providers\n"
                             "[providers]\nof_the_host = module\n[module]\nactivate = 1\n")
    own = make_certificate(tmp_path, "own", "IP:127.0.0.1")
    proxy = cleanup(StandIn(proxy_to(start_exporter(NO_JVM)), tls_context(*own)))
    assert_answers(proxy.url, f"--server.ca-file={own[0]}", OPENSSL_CONF=str(configuration))


@pytest.mark.parametrize("zone, shown, warns", [
    ("Europe/Berlin", "11:00:00 UTC", True),
    ("Etc/UTC", "11:00:00 UTC", False),
    (":/etc/localtime", "", False),
    ("CET-1CEST,M3.5.0,M10.5.0/3", "13:00:00 CEST", False),
])
def test_a_time_zone_that_is_not_installed_is_named(zone, shown, warns, tmp_path):
    done = run("incidents", "--since=2026-07-01T11:00Z", "--until=2026-01-01", TZ=zone, TZDIR=str(tmp_path))
    assert f"{shown}) must come before" in done.stderr
    assert (f"TZ={zone} names no zone" in done.stderr) == warns
