"""Builds the Dockerfile with buildah, on a base from debootstrap, so that no image registry is needed."""
import dataclasses
import json
import os
import pathlib
import re

from tools import ROOT, run

WORK = ROOT / "build/deploy"  # kept between runs, with buildah's layers


@dataclasses.dataclass
class Image:
    tree: pathlib.Path
    config: dict
    package: pathlib.Path


def buildah(*arguments):
    return run("buildah", "--root", WORK / "layers", "--runroot", WORK / "run", "--storage-driver=overlay",
               *arguments, env={**os.environ, "BUILDAH_ISOLATION": "chroot"})


def base_name():
    return re.search(r"^FROM (\S+) AS build", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[1]


def make_base():
    run("rm", "-rf", WORK / "base")
    run("debootstrap", "--variant=minbase", "trixie", WORK / "base")
    container = buildah("from", "scratch").strip()
    buildah("copy", container, WORK / "base", "/")
    buildah("commit", "--rm", container, base_name())
    run("rm", "-rf", WORK / "base")


def build_image(folder, source=ROOT, tag="jvmpulse", arguments=("WERROR=ON",)):
    WORK.mkdir(parents=True, exist_ok=True)
    if base_name() not in buildah("images", "--format", "{{.Name}}:{{.Tag}}"):
        make_base()
    build = ["build", "--layers", "--pull-never", f"--file={ROOT}/Dockerfile",
             *(f"--build-arg={argument}" for argument in arguments)]
    buildah(*build, f"--tag={tag}", f"--output={folder}/tree", source)
    buildah(*build, "--target=deb", f"--output={folder}/deb", source)
    (folder / "tree").chmod(0o755)
    config = json.loads(buildah("inspect", "--type=image", tag))["OCIv1"]["config"]
    [package] = (folder / "deb").glob("*.deb")
    return Image(folder / "tree", config, package)
