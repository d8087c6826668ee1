"""What `./dev dist` makes, and buildah to unpack and run it."""
import contextlib
import dataclasses
import json
import os
import pathlib

from tools import ROOT, run


@dataclasses.dataclass
class Image:
    tree: pathlib.Path
    config: dict
    package: pathlib.Path


def buildah(*arguments):
    return run(ROOT / "scripts/buildah", *arguments)


def dist(*architectures):
    """The folder of a release: the one that JVMPULSE_DIST names, or else this checkout's, made now."""
    if folder := os.environ.get("JVMPULSE_DIST"):
        return pathlib.Path(folder)
    run(ROOT / "scripts/dist", *architectures, env={"JVMPULSE_WERROR": "ON", **os.environ})
    return ROOT / "build/dist"


def only(folder, pattern):
    [file] = folder.glob(pattern)
    return file


@contextlib.contextmanager
def container_of(image):
    """Gives its name and its file tree."""
    name = buildah("from", "--pull-never", image).strip()
    try:
        yield name, pathlib.Path(buildah("mount", name).strip())
    finally:
        buildah("rm", name)


def load_image(folder, tag="jvmpulse", architecture="amd64", release=None):
    """Puts the release's image in buildah's store, and unpacks it in the folder."""
    release = release or dist(architecture)
    archive = f"oci-archive:{only(release, '*.oci.tar')}"
    buildah("tag", buildah("pull", "--quiet", f"--arch={architecture}", archive).strip(), tag)
    described = json.loads(buildah("inspect", "--type=image", tag))["OCIv1"]
    assert described["architecture"] == architecture
    with container_of(tag) as (_, tree):
        run("cp", "-a", tree, folder / "tree")
    (folder / "tree").chmod(0o755)
    return Image(folder / "tree", described["config"], only(release, f"*_{architecture}.deb"))
