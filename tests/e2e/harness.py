"""Real processes for the end-to-end tests: the exporter, a JVM, Prometheus and a cgroup.

Each is a context manager that cleans up after itself. conftest.py has fixtures that start them.
"""

import contextlib
import itertools
import json
import os
import re
import signal
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("JVMPULSE_BINARY", str(ROOT / "build" / "release" / "jvmpulse"))
SHARED = Path(os.environ.get("JVMPULSE_SHARED_DIR", ROOT.parent / "shared"))
JAVA = os.environ.get("JVMPULSE_JAVA", "java")
LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))
PATIENCE = 120  # seconds, enough for a machine that is busy with much else

# No exporter of a test may go on from another's record, or write to the user's.
STATES = tempfile.TemporaryDirectory(prefix="jvmpulse-states-", ignore_cleanup_errors=True)
STATE_NUMBERS = itertools.count()
os.chmod(STATES.name, 0o1777)  # some run as another user
os.environ["STATE_DIRECTORY"] = f"{STATES.name}/others"


def wait_for(condition, what, timeout=PATIENCE):
    """The first result of `condition` that is neither None, False nor empty."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what}")
        time.sleep(0.05)
    return result


def fetch(url):
    with LOOPBACK.open(url, timeout=PATIENCE) as response:
        return response.read().decode()


class Page:
    """One scrape. Only its text is kept: the drill holds thousands, and as objects they would stall it."""

    def __init__(self, text):
        self.text = text

    def matching(self, names):
        """(name, labels, value) of each series whose name matches the pattern."""
        return [(name, dict(re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', labels)), float(value))
                for name, labels, value in re.findall(rf"\n({names})(?:\{{(.*)\}})? (\S+)(?=\n)",
                                                      f"\n{self.text}\n")]

    @property
    def samples(self):
        return self.matching(r"\w+")

    def series(self, name, **wanted):
        """(labels, value) of each series that has the wanted labels. The prefix jvmpulse_ may be left out."""
        return [(labels, value) for _, labels, value in self.matching(f"(?:jvmpulse_)?{name}")
                if wanted.items() <= labels.items()]

    def value(self, name, **wanted):
        """The sum of those series, or None if there is none."""
        values = [value for _, value in self.series(name, **wanted)]
        return sum(values) if values else None

    def reason(self, collector, **wanted):
        states = self.series("collector_state", collector=collector, **wanted)
        return states[0][0]["reason"] if states else None


class Child:
    """Its $STATE_DIRECTORY is `state`, or else a new one, unless it is given an `env`."""

    def __init__(self, command, state=None, **options):
        self.state = Path(state or f"{STATES.name}/{next(STATE_NUMBERS)}")
        options.setdefault("env", {**os.environ, "STATE_DIRECTORY": str(self.state)})
        self.process = subprocess.Popen([str(word) for word in command], text=True, **options)
        self.pid = self.process.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        with self.process:
            pass


class Server(Child):
    """A child that logs to `log_path`, where `url_pattern` finds the address that it chose."""

    def __init__(self, command, log_path, url_pattern, **options):
        self.log_path = log_path
        with open(log_path, "w") as log:
            super().__init__(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options)
        try:
            self.url = self.wait_for_log(url_pattern)[1]
        except BaseException:
            self.kill()
            raise

    def log(self):
        return Path(self.log_path).read_text()

    def wait_for_log(self, pattern):
        def logged():
            running = self.process.poll() is None
            found = re.search(pattern, self.log())
            assert found or running, f"exited with {self.process.returncode}:\n{self.log()}"
            return found
        return wait_for(logged, f"{pattern} in {self.log_path}")


class Exporter(Server):
    """jvmpulse on a free loopback port. `prefix` is a command that execs it, such as setpriv. To
    restart one, pass its `state`."""

    def __init__(self, log_path, *flags, prefix=(), binary=BINARY, **options):
        command = [*prefix, binary, "--web.listen-address=127.0.0.1:0", *flags]
        super().__init__(command, log_path, r"serves (https?://[\d.]+:\d+)", **options)

    def get(self, path):
        return fetch(self.url + path)

    def scrape(self):
        return Page(self.get("/metrics"))

    def peek(self):
        """The page as it is. Unlike a scrape, this ends no JVM's rest."""
        return Page(self.get("/metrics?peek=1"))

    def wait_for(self, holds, what, timeout=PATIENCE):
        """The first page for which `holds(page)`."""
        def page_that_holds():
            page = self.scrape()
            return holds(page) and page
        try:
            return wait_for(page_that_holds, what, timeout)
        except TimeoutError as error:
            error.add_note(f"Its log ends with:\n{self.log()[-4000:]}")
            raise

    def stop(self, timeout=PATIENCE):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(timeout)


def compile_workload(folder):
    source = ROOT / "demo" / "Workload.java"
    subprocess.run(["javac", "--release", "8", "-Xlint:-options", "-d", folder, source], check=True)
    return folder


class Jvm(Child):
    """demo/Workload.java, running, which describes the `arguments`. Its target is named Workload."""

    def __init__(self, classes, *arguments, options=(), prefix=(), java=JAVA, **popen_options):
        has_collector = any(re.fullmatch(r"-XX:\+Use\w+GC", str(option)) for option in options)
        defaults = ["-Xmx128m"] if has_collector else ["-Xmx128m", "-XX:+UseG1GC"]
        command = [*prefix, java, *defaults, *options, "-cp", classes, "Workload", *arguments]
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **popen_options)
        self._next_line("ready")

    def _next_line(self, start):
        for line in self.process.stdout:
            if line.startswith(start):
                return line
        raise AssertionError(f"the JVM exited with {self.process.wait()}")

    def report(self, command="report"):
        """The JVM's own figures: cpu_seconds by pool, collections by collector, and work."""
        print(command, file=self.process.stdin, flush=True)
        return json.loads(self._next_line('{"cpu_seconds"'))

    def rest(self):
        return self.report("rest")


class Prometheus(Server):
    """Debian's Prometheus, scraping `exporter` every second."""

    def __init__(self, folder, exporter, rule_files=()):
        address = urllib.parse.urlsplit(exporter.url).netloc
        (folder / "prometheus.yml").write_text(json.dumps({
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [str(path) for path in rule_files],
            "scrape_configs": [{"job_name": "jvmpulse", "static_configs": [{"targets": [address]}]}]}))
        super().__init__(["prometheus", f"--config.file={folder}/prometheus.yml",
                          f"--storage.tsdb.path={folder}/tsdb", "--web.listen-address=127.0.0.1:0"],
                         folder / "prometheus.log", r'msg="Listening on" address=(\S+)')
        self.url = "http://" + self.url
        self.wait_for_log("ready to receive web requests")

    def query(self, expression):
        """(labels, value) of each series in the answer."""
        answer = json.loads(fetch(f"{self.url}/api/v1/query?query={urllib.parse.quote(expression)}"))
        return [(series["metric"], float(series["value"][1])) for series in answer["data"]["result"]]


class Cgroup:
    """A new cgroup with a CPU quota and any memory limit. A command that follows `prefix` runs in it."""

    def __init__(self, name, cores, memory=None):
        mount = Path("/sys/fs/cgroup")
        self.v2 = (mount / "cgroup.controllers").exists()
        hierarchies = [""] if self.v2 else ["cpu", "memory"] if memory else ["cpu"]
        self.paths = [mount / hierarchy / name for hierarchy in hierarchies]
        self.path = self.paths[0]
        joins = "".join(f"echo $$ > {path}/cgroup.procs && " for path in self.paths)
        self.prefix = ["sh", "-c", joins + 'exec "$@"', "sh"]
        with contextlib.ExitStack() as undo:
            for path in self.paths:
                path.mkdir()
                undo.callback(path.rmdir)
            self.set_quota(cores)
            if memory:
                limit = self.paths[-1] / ("memory.max" if self.v2 else "memory.limit_in_bytes")
                limit.write_text(str(memory))
            undo.pop_all()

    def set_quota(self, cores):
        (self.path / ("cpu.max" if self.v2 else "cpu.cfs_quota_us")).write_text(str(round(cores * 100_000)))

    def go_first(self):
        """So that only its quota holds it up, even on a busy machine."""
        setting, highest = ("cpu.weight", "10000") if self.v2 else ("cpu.shares", "262144")
        (self.path / setting).write_text(highest)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for path in self.paths:
            wait_for(lambda: not (path / "cgroup.procs").read_text(), "the cgroup to empty")
            path.rmdir()
