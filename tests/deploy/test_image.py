"""The image and the .deb, each run from its own file tree."""
import pathlib
import re

import pytest

from image import base_name, buildah
from tools import ROOT, eventually, free_port, in_tree, run, running

pytestmark = pytest.mark.timeout(3600)  # the first test builds the image


def test_image_is_small_and_holds_one_program(image):
    files = [file for file in image.tree.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 30e6
    assert [file.name for file in files if "bin" in file.parent.name] == ["jvmpulse"]


def test_image_is_not_root_and_is_labelled_with_its_version(image):
    assert image.config["User"] == "65532:65532"
    version = image.config["Labels"]["org.opencontainers.image.version"]
    exporter = [*in_tree(image.tree, image.config["User"]), *image.config["Entrypoint"]]
    assert version in run(*exporter, "--version")
    assert f"appVersion: {version}\n" in (ROOT / "helm/jvmpulse/Chart.yaml").read_text()
    assert f"_{version}_" in image.package.name


def test_any_user_of_the_image_keeps_a_record_and_finds_it_with_no_flag(image, tmp_path):
    [variable] = [each for each in image.config["Env"] if each.startswith("STATE_DIRECTORY=")]
    folder = variable.partition("=")[2]
    assert list(image.config["Volumes"]) == [folder]
    tree = tmp_path / "tree"
    run("cp", "-a", image.tree, tree)
    exporter = ["env", variable, *in_tree(tree, "1234:1234"), *image.config["Entrypoint"]]
    with running(*exporter, "--web.listen-address=127.0.0.1:0", log=tmp_path / "log"):
        eventually(lambda: f"The record in {folder} " in run(*exporter, "incidents"))


def test_package_installs_on_bare_debian_and_serves_as_its_unit_would(image, tmp_path):
    container = buildah("from", "--pull-never", base_name()).strip()
    try:
        buildah("copy", container, image.package, "/jvmpulse.deb")
        buildah("run", container, "sh", "-c", "apt-get update && apt-get install -y /jvmpulse.deb")
        tree = pathlib.Path(buildah("mount", container).strip())
        enabled = tree / "etc/systemd/system/multi-user.target.wants/jvmpulse.service"
        assert enabled.is_symlink()
        unit = (tree / "usr/lib/systemd/system/jvmpulse.service").read_text()
        command = re.search("^ExecStart=(.*)", unit, re.MULTILINE)[1].split()
        address = f"127.0.0.1:{free_port()}"
        with running(*in_tree(tree, "65532:65532"), *command, f"--web.listen-address={address}",
                     log=tmp_path / "log") as exporter:
            eventually(lambda: "jvmpulse_machine_cpu" in run("curl", "-sf", f"http://{address}/metrics"))
            exporter.terminate()
            assert exporter.wait() == 0
        record = tree / "var/lib/private" / re.search("^StateDirectory=(.*)", unit, re.MULTILINE)[1]
        record.mkdir(parents=True)
        buildah("run", container, "dpkg", "--purge", "jvmpulse")
        assert not enabled.is_symlink() and not record.exists()
    finally:
        buildah("rm", container)


def test_systemd_accepts_the_unit_and_rates_it_as_hardened(image, tmp_path):
    run("dpkg-deb", "--extract", image.package, tmp_path)
    unit = tmp_path / "usr/lib/systemd/system/jvmpulse.service"
    unit.write_text(unit.read_text().replace("=/usr/bin/", f"={tmp_path}/usr/bin/"))
    run("systemd-analyze", "verify", "--recursive-errors=no", unit)
    run("systemd-analyze", "security", "--offline=yes", "--threshold=30", unit)
