"""The JDKs, Java libraries and other programs that the tests run, fetched when first asked for.

They are kept in build/jdks, or in the folder that JVMPULSE_JDKS names.
"""

import contextlib
import fcntl
import functools
import hashlib
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

VERSIONS = (8, 11, 17, 21, 25, 26, 27)
ONLY_IN_SID = {26, 27}

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("JVMPULSE_JDKS", ROOT / "build" / "jdks")).resolve()


@contextlib.contextmanager
def off_the_clock():
    """A download has half an hour of its own, whatever time the test that needs it has left."""
    left, _ = signal.getitimer(signal.ITIMER_REAL)  # pytest-timeout's
    signal.setitimer(signal.ITIMER_REAL, left and 1800)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, left)


@contextlib.contextmanager
def fetching(name: str):
    """One process at a time."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with off_the_clock(), open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def own_jdk() -> Path:
    """The folder of the JDK whose javac is on the PATH."""
    return Path(shutil.which("javac")).resolve().parents[1]


def is_own_version(version: int) -> bool:
    release = own_jdk() / "release"
    return release.exists() and bool(re.search(rf'JAVA_VERSION="(1\.)?{version}\b', release.read_text()))


@functools.cache
def java_of(version: int) -> str:
    """The path of that JDK's java: conda-forge's, Debian sid's or the machine's own. Else skips the test."""
    folder = CACHE / str(version)
    java = folder / "bin" / "java"
    script, tool = ("install-jdk", "micromamba")
    if version in ONLY_IN_SID:
        script, tool = ("install-jdk-from-sid", "patchelf")
    if not java.exists() and not shutil.which(tool):
        if is_own_version(version):
            return str(own_jdk() / "bin" / "java")
        pytest.skip(f"needs {tool}, to install JDK {version}")
    with off_the_clock():
        done = subprocess.run([ROOT / "scripts" / script, str(version), folder], stderr=subprocess.PIPE,
                              text=True, env={**os.environ, "LC_ALL": "C.UTF-8"})
    if "Unable to locate package openjdk" in done.stderr:
        pytest.skip(f"needs JDK {version}, which Debian sid no longer has")
    if done.returncode != 0:
        raise RuntimeError(f"cannot install JDK {version}:\n{done.stderr}")
    return str(java)


def tool_of(version: int, name: str) -> str:
    """The path of another of that JDK's programs, such as jcmd or javac."""
    return str(Path(java_of(version)).resolve().with_name(name))


@functools.cache
def conda_program(name: str) -> str:
    """The path of the program in the conda-forge package of the same name."""
    program = CACHE / name / "bin" / name
    with fetching(name):
        if not program.exists():
            if not shutil.which("micromamba"):
                pytest.skip(f"needs micromamba, to install {name}")
            subprocess.run(["micromamba", "create", "--yes", "--quiet", "--prefix", CACHE / name,
                            "--channel", "conda-forge", name], check=True)
    return str(program)


def run_maven(folder: Path, goal: str, *settings: str) -> None:
    """A goal of the dependency plugin. The run is too short to repay the optimising compiler."""
    options = f"{os.environ.get('MAVEN_OPTS', '')} -XX:TieredStopAtLevel=1"
    subprocess.run(["mvn", "--batch-mode", "--quiet", "-Dstyle.color=never",
                    f"org.apache.maven.plugins:maven-dependency-plugin:3.6.1:{goal}", *settings],
                   cwd=folder, env={**os.environ, "MAVEN_OPTS": options}, check=True)


@functools.cache
def jar_of(coordinates: str) -> str:
    """The path of the jar `group:artifact:version` from Maven Central, without its dependencies."""
    group, artifact, version = coordinates.split(":")
    folder = CACHE / "jars" / group
    jar = folder / f"{artifact}-{version}.jar"
    folder.mkdir(parents=True, exist_ok=True)
    with fetching("jars"):
        if not jar.exists():
            if not shutil.which("mvn"):
                pytest.skip(f"needs Maven, to fetch {coordinates}")
            run_maven(folder, "copy", f"-Dartifact={coordinates}", f"-DoutputDirectory={folder}")
    return str(jar)


@functools.cache
def class_path_of(*coordinates: str) -> str:
    """A class path of those jars from Maven Central, each `group:artifact:version`, and all they need."""
    folder = CACHE / "class-paths" / hashlib.sha256(" ".join(coordinates).encode()).hexdigest()[:16]
    jars = folder / "lib"
    folder.mkdir(parents=True, exist_ok=True)
    with fetching("class-paths"):
        if not jars.exists():
            if not shutil.which("mvn"):
                pytest.skip(f"needs Maven, to fetch {coordinates[0]}")
            named = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>".format
            needed = "".join(f"<dependency>{named(*each.split(':'))}</dependency>" for each in coordinates)
            (folder / "pom.xml").write_text(f"<project><modelVersion>4.0.0</modelVersion>{named('a', 'b', 1)}"
                                            f"<dependencies>{needed}</dependencies></project>")
            run_maven(folder, "copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=incomplete")
            (folder / "incomplete").rename(jars)
    return f"{jars}/*"
