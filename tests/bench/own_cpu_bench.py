"""Where jvmpulse's CPU time goes in each case, as perf samples it."""

import collections
import contextlib
import signal
import subprocess

import application_text_bench
from side_by_side import SCRAPE_INTERVAL, compare

HEADS = ["Case", "Kernel", "Our code", "Libraries", "The largest functions"]


def recorder(path, delay_seconds):
    @contextlib.contextmanager
    def recording(pid):
        command = ["perf", "record", "--quiet", "--event=cpu-clock", "--freq=20000", f"--pid={pid}",
                   f"--delay={1000 * delay_seconds}", f"--output={path}"]
        with subprocess.Popen(command) as perf:
            try:
                yield
            finally:
                perf.send_signal(signal.SIGINT)
    return recording


def place_of(file):
    return "kernel" if file.startswith("[kernel") else "libraries" if ".so" in file or "[" in file else "ours"


def shares(path):
    text = subprocess.check_output(["perf", "script", "--fields=ip,sym,dso", f"--input={path}"], text=True)
    path.unlink()
    samples = [line.split(maxsplit=1)[1].removesuffix(")").rsplit(" (", 1) for line in text.splitlines()]
    places = collections.Counter(place_of(file) for _, file in samples)
    largest = collections.Counter(name.rpartition("::")[2] for name, _ in samples).most_common(3)
    return (*(f"{places[place] / len(samples):.0%}" for place in ("kernel", "ours", "libraries")),
            ", ".join(f"`{name}` {count / len(samples):.0%}" for name, count in largest))


def rows(classes, folder, cases, scrapes):
    path = folder / "perf.data"
    for title, case in cases:
        compare(classes, scrapes=scrapes, meanwhile=recorder(path, SCRAPE_INTERVAL), **case)
        yield title, *shares(path)
    wrap, write = application_text_bench.WRAPPERS["CRI"], application_text_bench.STYLES["text"]
    application_text_bench.follow(folder / "container.log", wrap, write, 30, recorder(path, 1))
    yield "a container's log: CRI, text", *shares(path)
