import contextlib
import itertools
import os
import tempfile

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
def start_prometheus(cleanup, tmp_path):
    return lambda exporter, **options: cleanup(Prometheus(tmp_path, exporter, **options))


@pytest.fixture
def make_cgroup(cleanup):
    names = (f"jvmpulse-test-{os.getpid()}-{number}" for number in itertools.count())

    def make(cores):
        try:
            return cleanup(Cgroup(next(names), cores))
        except OSError as error:
            pytest.skip(f"needs the right to make a cgroup: {error}")
    return make
