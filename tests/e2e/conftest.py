import contextlib
import itertools
import json
import os
import tempfile
import uuid

import pytest

from harness import Cgroup, Exporter, Jvm, Prometheus, compile_workload


@pytest.fixture(scope="session")
def classes():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)  # some tests run the JVM as another user
        yield compile_workload(folder)


@pytest.fixture
def cleanup():
    """Ends what a test started, the newest first."""
    with contextlib.ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def start_jvm(cleanup, classes):
    return lambda *arguments, **options: cleanup(Jvm(classes, *arguments, **options))


@pytest.fixture
def start_exporter(cleanup, tmp_path):
    logs = (tmp_path / f"jvmpulse-{number}.log" for number in itertools.count())
    return lambda *flags, **options: cleanup(Exporter(next(logs), *flags, **options))


@pytest.fixture
def watch_named(start_exporter, tmp_path):
    """Starts an exporter for {name: pid}. `sections` are more of its configuration file."""
    def start(pids, *flags, **sections):
        rules = [{"pid": pid, "name": name} for name, pid in pids.items()]
        config = tmp_path / "jvmpulse.yml"
        config.write_text(json.dumps({"target": {"rules": rules}, **sections}))
        return start_exporter(f"--config.file={config}", *(f"--target.pid={pid}" for pid in pids.values()),
                              *flags)
    return start


@pytest.fixture
def start_prometheus(cleanup, tmp_path):
    return lambda exporter, **options: cleanup(Prometheus(tmp_path, exporter, **options))


@pytest.fixture
def make_cgroup(cleanup):
    def make(cores):
        try:
            return cleanup(Cgroup(f"jvmpulse-test-{uuid.uuid4().hex}", cores))
        except OSError as error:
            pytest.skip(f"needs the right to make a cgroup: {error}")
    return make
