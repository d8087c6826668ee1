"""The guest's kernel and files. Debian's arm64 packages are only unpacked, so no arm64 code runs for it."""
import os
import shutil
import subprocess
from pathlib import Path

from tools import ROOT, run

WORK = ROOT / "build/arm64-guest"
DEBIAN = WORK / "debian"
BUILD = ROOT / "build/toolchain/arm64"
BINARY = Path(os.environ.get("JVMPULSE_ARM64_BINARY", BUILD / "jvmpulse"))

PACKAGES = "busybox-static,openjdk-21-jdk-headless,openjdk-25-jdk-headless,linux-image-cloud-arm64," \
           "linux-image-arm64-16k"
LIBRARIES = "ld-linux-aarch64 libc libdl libgcc_s libm libpthread librt libstdc++ libz".split()
PROGRAMS = ["e2e/stacks/Waits.java", "e2e/stacks/Busy.java", "e2e/heap/Heaps.java", "arm64/Calls.java"]


def unpack_debian():
    stamp = DEBIAN / ".packages"
    if stamp.exists() and stamp.read_text() == PACKAGES:
        return
    shutil.rmtree(DEBIAN, ignore_errors=True)
    WORK.mkdir(parents=True, exist_ok=True)
    run("mmdebstrap", "--variant=extract", "--architectures=arm64", "--skip=check/qemu",
        f"--include={PACKAGES}", "trixie", DEBIAN)
    stamp.write_text(PACKAGES)


def kernel_of(flavour):
    [kernel] = DEBIAN.glob(f"boot/vmlinuz-*-{flavour}")
    return kernel


def home_of(jdk):
    return f"/usr/lib/jvm/java-{jdk}-openjdk-arm64"


def make_own_files(tree):
    """What is not Debian's."""
    for folder in ("bin", "classes", "dev", "etc", "proc", "sys", "tmp", "usr/lib"):
        (tree / folder).mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("init"), tree)
    shutil.copy(DEBIAN / "usr/bin/busybox", tree / "bin")
    shutil.copy(BINARY, tree / "bin/jvmpulse")
    (tree / "bin/sh").symlink_to("busybox")
    (tree / "lib").symlink_to("usr/lib")
    (tree / "etc/passwd").write_text("root:x:0:0::/tmp:/bin/sh\n")
    (tree / "etc/hosts").write_text("127.0.0.1 localhost\n")
    run("javac", "-J-XX:TieredStopAtLevel=1", "--release", "17", "-d", tree / "classes",
        *(ROOT / "tests" / program for program in PROGRAMS))


def write_archive(output, tree, *find_arguments):
    names = run("find", *find_arguments, cwd=tree)
    subprocess.run(["cpio", "--quiet", "--create", "--format=newc", "--owner=0:0"], input=names.encode(),
                   cwd=tree, stdout=output, check=True)


def make_initramfs(path, own_files, jdk):
    """The guest has no disk, and so needs none of the kernel's modules."""
    home = home_of(jdk)[1:]
    libraries = [library.relative_to(DEBIAN) for name in LIBRARIES
                 for library in DEBIAN.glob(f"usr/lib/aarch64-linux-gnu/{name}.so*")]
    but_unused = "( -name jmods -o -name ct.sym -o -name classes_*.jsa ) -prune -o -print".split()
    with open(path, "wb") as output:
        write_archive(output, own_files, ".")
        write_archive(output, DEBIAN, "usr/lib/jvm", "usr/lib/aarch64-linux-gnu",
                      "usr/lib/ld-linux-aarch64.so.1", *libraries, "-maxdepth", "0")
        write_archive(output, DEBIAN, home, f"etc/java-{jdk}-openjdk", *but_unused)
