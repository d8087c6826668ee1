"""The image of `./dev dist`, run from its own file tree."""
import json
import tarfile

import pytest

from image import only
from tools import ROOT, eventually, in_tree, run, running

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


def test_scanners_find_each_librarys_version_and_users_its_licence(image):
    assert "ID=debian" in (image.tree / "etc/os-release").read_text()
    documents = image.tree / "usr/share/doc/jvmpulse"
    components = json.loads((documents / "sbom.cdx.json").read_text())["components"]
    libraries = {each["name"]: each["version"] for each in components if each["type"] == "library"}
    assert "openssl" in libraries
    for name, version in libraries.items():
        assert f"\nVersion: {version}\n" in (image.tree / "var/lib/dpkg/status.d" / name).read_text()
        assert (documents / "licenses" / name).exists()


def test_one_name_stands_for_both_architectures(release):
    with tarfile.open(only(release, "*.oci.tar")) as archive:
        [entry] = json.load(archive.extractfile("index.json"))["manifests"]
        images = json.load(archive.extractfile("blobs/" + entry["digest"].replace(":", "/")))["manifests"]
    assert sorted((each["platform"]["os"], each["platform"]["architecture"]) for each in images) == [
        ("linux", "amd64"), ("linux", "arm64")]
