"""What the tests bring to the node: images, packages and a JRE, of this checkout and of the last release."""
import json
import shutil
import tempfile
from pathlib import Path

from image import buildah, load_image
from tools import ROOT, run

WORK = ROOT / "build/node"
RELEASE = "70b783c"
RELEASED = WORK / RELEASE  # its source, image and package
REGISTRY = "registry.test"  # only a name: the images are imported, never pulled
SERVICE_IMAGE = f"{REGISTRY}/service:1"
SERVICE_UID = 1000
SMALL_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx32m -Xmn2m -XX:MaxDirectMemorySize=1g " \
            "-XX:+IgnoreUnrecognizedVMOptions -XX:PerfDataSamplingInterval=1000"
CLIENT = WORK / "client/usr/bin/jvmpulse"  # today's, for this end of a port-forward
HERE = ROOT / "tests/node"


def export(image, name, kit):
    buildah("push", image, f"docker-archive:{kit}/images/{image}.tar:{name}")


def export_jvmpulse(image, kit):
    labels = json.loads(buildah("inspect", "--type=image", image))["OCIv1"]["config"]["Labels"]
    export(image, f"{REGISTRY}/{image}:{labels['org.opencontainers.image.version']}", kit)


def add_jvmpulse(kit):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(load_image(Path(folder)).package, kit / "jvmpulse.deb")
    export_jvmpulse("jvmpulse", kit)
    run("dpkg-deb", "--extract", kit / "jvmpulse.deb", WORK / "client")


def build_release(folder):
    """By its own Dockerfile. It runs only until it is upgraded, so it is not worth optimising."""
    run("git", "-C", ROOT, "archive", f"--output={folder}/source.tar", "--prefix=source/", RELEASE)
    run("tar", "-C", folder, "-xf", folder / "source.tar")
    (folder / "images").mkdir()
    build = ["build", "--layers", "--pull-never", "--build-arg=BUILD_TYPE=None"]
    buildah(*build, "--tag=released", folder / "source")
    export_jvmpulse("released", folder)
    buildah(*build, "--target=deb", f"--output={folder}/deb", folder / "source")


def add_release(kit):
    if not RELEASED.exists():
        with tempfile.TemporaryDirectory(dir=WORK) as parent:
            folder = Path(parent) / RELEASE
            folder.mkdir()
            build_release(folder)
            folder.rename(RELEASED)
    [package] = RELEASED.glob("deb/*.deb")
    shutil.copy(package, kit / "released.deb")
    shutil.copy(RELEASED / "images/released.tar", kit / "images")


def add_image(kit, tree, name, *settings):
    container = buildah("from", "scratch").strip()
    buildah("copy", container, tree, "/")
    buildah("config", *settings, container)
    buildah("commit", "--rm", container, name)
    export(name, f"{REGISTRY}/{name}:1", kit)


def add_pause(kit, tree):
    tree.mkdir()
    run("gcc", "-static", "-O", "-s", "-o", tree / "pause", HERE / "pause.c")
    add_image(kit, tree, "pause", '--entrypoint=["/pause"]', "--user=65535:65535")


def add_service(kit, tree):
    jre = tree / "opt/jre"
    run("jlink", "--add-modules=java.management", "--strip-debug", "--no-man-pages", f"--output={jre}")
    run(jre / "bin/java", "-Xshare:dump")
    run("javac", "-d", tree / "opt/service", HERE / "Service.java")
    shutil.copytree(tree / "opt", kit, symlinks=True, dirs_exist_ok=True)

    linked = run("ldd", jre / "bin/java", *jre.glob("lib/**/*.so")).split()
    libraries = {word for word in linked if word.startswith("/") and not word.startswith(str(tree))}
    run("cp", "--dereference", "--parents", *libraries, tree)
    run("install", "-d", "-m", "1777", tree / "tmp")
    (tree / "etc").mkdir()
    (tree / "etc/passwd").write_text(f"app:x:{SERVICE_UID}:{SERVICE_UID}::/:/none\n")
    add_image(kit, tree, "service", '--entrypoint=["/opt/jre/bin/java"]', "--env=CLASSPATH=/opt/service",
              f"--env=JAVA_TOOL_OPTIONS={SMALL_JVM}", f"--user={SERVICE_UID}:{SERVICE_UID}")


def make_kit():
    kit = WORK / "kit"
    run("rm", "-rf", kit)
    (kit / "images").mkdir(parents=True)
    add_jvmpulse(kit)
    add_release(kit)
    with tempfile.TemporaryDirectory() as folder:
        add_pause(kit, Path(folder) / "pause")
        add_service(kit, Path(folder) / "service")
    return kit
