"""What the tests bring to the node: images, packages and a JRE, of this checkout and of the last release."""
import shutil
import tempfile
from pathlib import Path

from image import build_image, buildah
from tools import ROOT, run

WORK = ROOT / "build/node"
RELEASE = "70b783c"
RELEASED_SOURCE = WORK / RELEASE
REGISTRY = "registry.test"  # only a name: the images are imported, never pulled
SERVICE_IMAGE = f"{REGISTRY}/service:1"
SERVICE_UID = 1000
SMALL_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx32m -Xmn2m -XX:MaxDirectMemorySize=1g"
HERE = ROOT / "tests/node"


def export(image, name, kit):
    buildah("push", image, f"docker-archive:{kit}/images/{image}.tar:{name}")


def add_jvmpulse(kit, name, **recipe):
    with tempfile.TemporaryDirectory() as folder:
        image = build_image(Path(folder), tag=name, **recipe)
        shutil.copy(image.package, kit / f"{name}.deb")
    export(name, f"{REGISTRY}/{name}:{image.config['Labels']['org.opencontainers.image.version']}", kit)


def add_release(kit):
    if not RELEASED_SOURCE.exists():
        run("git", "-C", ROOT, "archive", f"--output={WORK}/release.tar", f"--prefix={RELEASE}/", RELEASE)
        run("tar", "-C", WORK, "-xf", WORK / "release.tar")
    # It runs only until it is upgraded, so it is not worth optimising.
    add_jvmpulse(kit, "released", source=RELEASED_SOURCE, arguments=["BUILD_TYPE=None"])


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
    add_release(kit)
    add_jvmpulse(kit, "jvmpulse")
    with tempfile.TemporaryDirectory() as folder:
        add_pause(kit, Path(folder) / "pause")
        add_service(kit, Path(folder) / "service")
    return kit
