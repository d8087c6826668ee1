"""The JDKs, Java libraries and other programs that the tests run, fetched when first asked for.

They are kept in build/jdks, or in the folder that JVMPULSE_JDKS names.
"""

import fcntl
import functools
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest

VERSIONS = (8, 11, 17, 21, 25, 26, 27)
ONLY_IN_SID = {26, 27}

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("JVMPULSE_JDKS", ROOT / "build" / "jdks")).resolve()


@functools.cache
def java_of(version: int) -> str:
    """The path of that JDK's java, from conda-forge or Debian sid. Skips the test if it cannot be had."""
    folder = CACHE / str(version)
    java = folder / "bin" / "java"
    script, tool = ("install-jdk", "micromamba")
    if version in ONLY_IN_SID:
        script, tool = ("install-jdk-from-sid", "patchelf")
    if not java.exists() and not shutil.which(tool):
        pytest.skip(f"needs {tool}, to install JDK {version}")
    subprocess.run([str(ROOT / "scripts" / script), str(version), str(folder)], check=True)
    return str(java)


def tool_of(version: int, name: str) -> str:
    """The path of another of that JDK's programs, such as jcmd or javac."""
    return str(Path(java_of(version)).resolve().with_name(name))


@functools.cache
def conda_program(name: str) -> str:
    """The path of the program in the conda-forge package of the same name."""
    program = CACHE / name / "bin" / name
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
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
    with open(CACHE / "jars.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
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
    with open(CACHE / "class-paths.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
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
