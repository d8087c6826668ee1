import contextlib

import pytest

from boot_files import make_initramfs, make_own_files, unpack_debian
from guest import Machine, booted, running_jvm

MACHINES = {
    "4k-jdk21": Machine(kernel="cloud-arm64", page_size=4096, cpu="neoverse-n1", jdk=21),
    # This CPU signs return addresses, with a cipher that is quick to emulate.
    "16k-jdk25-signed": Machine(kernel="arm64-16k", page_size=16384, jdk=25,
                                cpu="max,pauth-impdef=on,sve=off,lpa2=off",
                                jvm_options=("-XX:UseBranchProtection=pac-ret",)),
}


@pytest.fixture(scope="session")
def own_files(tmp_path_factory):
    unpack_debian()
    tree = tmp_path_factory.mktemp("own")
    make_own_files(tree)
    return tree


@pytest.fixture(scope="session", params=MACHINES.values(), ids=list(MACHINES))
def guest(request, own_files, tmp_path_factory):
    initramfs = tmp_path_factory.mktemp("boot") / "initramfs"
    make_initramfs(initramfs, own_files, request.param.jdk)
    with booted(request.param, initramfs) as booted_guest:
        initramfs.unlink()
        yield booted_guest


@pytest.fixture
def start_jvm(guest):
    with contextlib.ExitStack() as jvms:
        yield lambda options, *arguments: jvms.enter_context(running_jvm(guest, options, *arguments))
