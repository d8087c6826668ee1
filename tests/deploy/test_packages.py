"""The tarball, the .deb and the .rpm of `./dev dist`."""
import filecmp
import json
import re
import shutil

import pytest

from image import buildah, container_of, load_image, only
from tools import ARCHITECTURE, CPUS, eventually, free_port, in_tree, make_certificate, run, running

pytestmark = pytest.mark.timeout(3600)  # the first test builds the release

ENABLED = "etc/systemd/system/multi-user.target.wants/jvmpulse.service"
NAPPER = """public class Napper {
  static void nap() throws Exception { Thread.sleep(Long.MAX_VALUE); }
  public static void main(String[] arguments) throws Exception { nap(); }
}"""


def unpack_tarball(release, architecture, folder):
    run("tar", "-C", folder, "-xf", only(release, f"*.linux-{architecture}.tar.gz"))
    return only(folder, f"jvmpulse-*.linux-{architecture}")


def left_behind(tree):
    return [path for top in ("etc", "usr", "var/lib") for path in (tree / top).rglob("*jvmpulse*")]


def assert_serves_as_its_unit_would(tree, log):
    unit = (tree / "usr/lib/systemd/system/jvmpulse.service").read_text()
    command = re.search("^ExecStart=(.*)", unit, re.MULTILINE)[1].split()
    address = f"127.0.0.1:{free_port()}"
    with running(*in_tree(tree, "65532:65532"), *command, f"--web.listen-address={address}",
                 log=log) as exporter:
        eventually(lambda: "jvmpulse_machine_cpu" in run("curl", "-sf", f"http://{address}/metrics"))
        exporter.terminate()
        assert exporter.wait() == 0


def assert_has_manual_and_completions(tree, zsh_folder):
    for path in ("man/man1/jvmpulse.1.gz", "bash-completion/completions/jvmpulse",
                 f"zsh/{zsh_folder}/_jvmpulse", "fish/vendor_completions.d/jvmpulse.fish"):
        assert (tree / "usr/share" / path).stat().st_size > 0


def test_every_file_has_a_checksum_that_holds(release):
    checked = re.findall("(.*): OK", run("sha256sum", "--check", "--strict", "SHA256SUMS", cwd=release))
    assert {*checked, "SHA256SUMS"} == {file.name for file in release.iterdir()}


@pytest.mark.parametrize("architecture", CPUS)
def test_all_four_hold_the_same_static_and_hardened_binary(release, architecture, tmp_path):
    cpu = CPUS[architecture]
    binary = unpack_tarball(release, architecture, tmp_path) / "jvmpulse"
    assert "jvmpulse" in run(f"qemu-{cpu}", binary, "--version")
    headers = run("readelf", "--wide", "--file-header", "--segments", "--dynamic", binary)
    assert "INTERP" not in headers and "NEEDED" not in headers
    assert "Position-Independent" in headers and "GNU_RELRO" in headers
    assert re.search(r"GNU_STACK.* RW ", headers)

    image = load_image(tmp_path, f"jvmpulse-{architecture}", architecture, release)
    assert run("dpkg-deb", "--field", image.package, "Architecture").strip() == architecture
    run("dpkg-deb", "--extract", image.package, tmp_path / "deb")
    rpm = only(release, f"*.{cpu}.rpm")
    assert run("rpm", "--query", "--package", "--queryformat=%{ARCH}", rpm) == cpu
    (tmp_path / "rpm").mkdir()
    run("sh", "-c", 'rpm2archive - <"$0" | tar -xz', rpm, cwd=tmp_path / "rpm")
    for tree in (image.tree, tmp_path / "deb", tmp_path / "rpm"):
        assert filecmp.cmp(tree / "usr/bin/jvmpulse", binary, shallow=False)


@pytest.mark.parametrize("architecture", CPUS)
def test_the_tarball_has_the_licence_and_version_of_each_library(release, architecture, tmp_path):
    folder = unpack_tarball(release, architecture, tmp_path)
    components = json.loads((folder / "sbom.cdx.json").read_text())["components"]
    versions = {each["name"]: each["version"] for each in components if each["type"] == "library"}
    assert versions.keys() >= {"abseil", "civetweb", "dygraphs", "expat", "fmtlib", "glibc", "libevent",
                               "openssl", "prometheus-cpp", "re2", "spdlog", "sqlite3", "yaml-cpp", "zlib"}
    for name in versions:
        licence = (folder / "licenses" / name).read_text()
        for pointed_to in re.findall(r"/usr/share/(common-licenses/[\w.-]*\w)", licence):
            assert (folder / "licenses" / pointed_to).exists()
    assert f"OpenSSL {versions['openssl'].split('-')[0]} ".encode() in (folder / "jvmpulse").read_bytes()
    assert (folder / "man/jvmpulse.1").exists() and len(list((folder / "completion").iterdir())) == 3


def test_from_an_empty_root_the_tarballs_binary_serves_a_jvms_stacks_over_tls(release, tmp_path):
    root = tmp_path / "root"
    root.mkdir()
    shutil.copy(unpack_tarball(release, ARCHITECTURE, tmp_path) / "jvmpulse", root)
    make_certificate(root, "server")
    (root / "web.yml").write_text("tls_server_config: {cert_file: server.crt, key_file: server.key}")
    (tmp_path / "Napper.java").write_text(NAPPER)
    exporter = ["env", "-i", *in_tree(root, "0:0"), "/jvmpulse"]
    address = f"[::1]:{free_port()}"

    with running("java", tmp_path / "Napper.java", log=tmp_path / "jvm.log") as jvm:
        eventually(lambda: "at Napper.nap(Napper.java:2)" in run(*exporter, "threads", jvm.pid))
        with running(*exporter, f"--target.pid={jvm.pid}", "--web.config.file=/web.yml",
                     f"--web.listen-address={address}", log=tmp_path / "log"):
            curl = ["curl", "-sf", "--cacert", root / "server.crt"]
            eventually(lambda: "Napper.nap" in run(*curl, f"https://{address}/api/v1/threads"))
            eventually(lambda: "jvmpulse_threads" in run(*curl, f"https://{address}/metrics"))


@pytest.mark.parametrize("debian", [12, 13])
def test_the_deb_installs_on_bare_debian_serves_and_leaves_nothing(release, debian, tmp_path):
    with container_of(f"debian:{debian}-slim") as (container, tree):
        shutil.copy(only(release, f"*_{ARCHITECTURE}.deb"), tree / "new.deb")
        buildah("run", container, "sh", "-c", "apt-get update && apt-get install -y /new.deb")
        assert buildah("run", container, "dpkg", "--verify", "jvmpulse") == ""
        assert (tree / ENABLED).is_symlink()
        assert_has_manual_and_completions(tree, "vendor-completions")
        assert_serves_as_its_unit_would(tree, tmp_path / "log")

        configuration, record = tree / "etc/jvmpulse/jvmpulse.yml", tree / "var/lib/private/jvmpulse"
        configuration.write_text("# edited\n")
        record.mkdir(parents=True)
        buildah("run", container, "sh", "-c", "dpkg --install /new.deb && dpkg --remove jvmpulse")
        assert configuration.read_text() == "# edited\n" and record.exists()
        buildah("run", container, "dpkg", "--purge", "jvmpulse")
        assert left_behind(tree) == []


def test_the_rpm_installs_serves_upgrades_and_leaves_nothing(release, tmp_path):
    package = only(release, f"*.{CPUS[ARCHITECTURE]}.rpm")
    needs = run("rpm", "--query", "--package", "--requires", package).splitlines()
    assert {need.split("(")[0] for need in needs} - {"config", "rpmlib"} == {"/bin/sh"}

    with container_of("debian:13-slim") as (container, tree):
        shutil.copy(package, tree / "new.rpm")
        buildah("run", container, "sh", "-c",
                "apt-get update && apt-get install -y --no-install-recommends rpm systemd")

        def rpm(*arguments):
            """Debian's rpm does not know of /bin/sh, and its plugin for namespaces needs a host."""
            buildah("run", container, "rpm", "--nodeps", "--noplugins", *arguments)

        rpm("--install", "/new.rpm")
        rpm("--verify", "jvmpulse")
        assert (tree / ENABLED).is_symlink()
        assert_has_manual_and_completions(tree, "site-functions")
        assert_serves_as_its_unit_would(tree, tmp_path / "log")
        rpm("--erase", "jvmpulse")
        assert left_behind(tree) == []

        # No systemd runs in here, so what the scriptlets would ask of one is only noted.
        (tree / "run/systemd/system").mkdir(parents=True)
        (tree / "usr/bin/systemctl").write_text('#!/bin/sh\necho "$@" >>/asked\n')

        def asked_by(*arguments):
            (tree / "asked").write_text("")
            rpm(*arguments)
            return re.findall(r"^(?:--\S+ )*(\S+)", (tree / "asked").read_text(), re.MULTILINE)

        assert asked_by("--install", "/new.rpm") == ["enable", "daemon-reload", "start"]
        (tree / "etc/jvmpulse/jvmpulse.yml").write_text("# edited\n")
        assert asked_by("--reinstall", "/new.rpm") == ["daemon-reload", "try-restart"]
        assert asked_by("--erase", "jvmpulse") == ["stop", "disable", "daemon-reload"]
        assert (tree / "etc/jvmpulse/jvmpulse.yml.rpmsave").read_text() == "# edited\n"


def test_systemd_accepts_the_unit_and_rates_it_as_hardened(release, tmp_path):
    run("dpkg-deb", "--extract", only(release, f"*_{ARCHITECTURE}.deb"), tmp_path)
    unit = tmp_path / "usr/lib/systemd/system/jvmpulse.service"
    unit.write_text(unit.read_text().replace("=/usr/bin/", f"={tmp_path}/usr/bin/"))
    run("systemd-analyze", "verify", "--recursive-errors=no", unit)
    run("systemd-analyze", "security", "--offline=yes", "--threshold=30", unit)
