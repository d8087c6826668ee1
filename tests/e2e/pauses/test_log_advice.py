"""The advised option, given to real JVMs that may not write to their working directory."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from harness import BINARY, wait_for
from jdks import VERSIONS, java_of

NOBODY = 65534
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
UNPRIVILEGED = AS_NOBODY if os.geteuid() == 0 else []


def advice_for(jvm):
    """The options that `check` advises, or None while it has no advice on a log."""
    command = [BINARY, "check", "--duration=50ms", f"--target.pid={jvm.pid}"]
    found = re.search(r"Start it with (-X.*)", subprocess.check_output(command, text=True, timeout=60))
    return found and found[1].split()


@pytest.mark.parametrize("version", VERSIONS)
def test_one_restart_with_the_advised_option_gives_all_detail(start_jvm, start_exporter, tmp_path, version):
    if subprocess.run([*UNPRIVILEGED, "test", "-x", java_of(version)]).returncode != 0:
        pytest.skip("needs a JDK in a folder that other users may enter: set JVMPULSE_JDKS")

    def start(*options, **more):
        return start_jvm("garbage=60", "cache=2000", options=["-Xmn8m", *options], prefix=UNPRIVILEGED,
                         java=java_of(version), cwd="/", **more)

    plain = start()
    advised = wait_for(lambda: advice_for(plain), "advice")
    plain.kill()
    assert len(advised) == 1 or version == 8
    without_counters = start("-XX:-UsePerfData")
    # A JDK without a release file gets the option that suits all releases since 9.
    same = [option.replace(f"-{plain.pid}.log", f"-{without_counters.pid}.log") for option in advised]
    advised_too = wait_for(lambda: advice_for(without_counters), "advice")
    assert advised_too in (same, [same[0].replace("gc+refine+stats=debug,", "")])
    without_counters.kill()

    with open(tmp_path / "errors", "w") as errors:
        jvm = start(*advised, stderr=errors)
    log = Path(re.search(r"/[^:]*", advised[0])[0])
    assert "%" not in log.name, "each restart would leave a new set of files"
    try:
        exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=100ms")
        # JDK 8 logs too little for copy/scan under any option.
        detailed = ["gc_pauses", "g1_model", "mutator_cpu", *(["copy_scan"] if version > 8 else [])]
        exporter.wait_for(lambda page: all(page.reason(name) == "none" for name in detailed), "all detail")
        jvm.kill()
        assert (tmp_path / "errors").read_text() == ""
        assert "[warning]" not in "".join(path.read_text() for path in log.parent.glob(log.name + "*"))
    finally:
        jvm.kill()
        for path in log.parent.glob(log.name + "*"):
            path.unlink()
