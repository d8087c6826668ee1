"""Follows a container log that grows by 10 MB a second, nearly all of it the application's text."""

import contextlib
import json
import statistics
import time

import replay_bench
from harness import Exporter
from side_by_side import cpu_seconds

MEGABYTES_A_SECOND = 10
DATE = "2026-01-01T12:00:00.123456789Z"
MESSAGE = "GET /api/orders/{0} answered 200 in 12 ms for customer {0}, cache miss on key order:{0}"
TEXT_HEAD = "2026-01-01 12:00:00.123  INFO 1 --- [nio-8080-exec-7] c.e.shop.OrderController"
STYLES = {
    "text": lambda text: f"{TEXT_HEAD} : {text}",
    "JSON": lambda text: json.dumps({"@timestamp": DATE, "level": "INFO", "message": text}),
}
WRAPPERS = {
    "CRI": lambda line: f"{DATE} stdout F {line}\n",
    "Docker": lambda line: json.dumps({"log": f"{line}\n", "stream": "stdout", "time": DATE},
                                      separators=(",", ":")) + "\n",
}


def pause_line(number):
    return f"[{number}.000s][info][gc] GC({number}) Pause Young (Allocation Failure) 9M->2M(64M) 1.000ms"


def follow(path, wrap, write, seconds, meanwhile=contextlib.nullcontext):
    """The CPU time of all that jvmpulse does meanwhile."""
    block = "".join(wrap(write(MESSAGE.format(number * 7919))) for number in range(1000))
    blocks = MEGABYTES_A_SECOND * 10**6 // len(block)
    path.write_text(wrap(pause_line(0)))
    flags = ["--target.match=^no such process$", f"--gc-log={path}"]
    with Exporter(path.with_suffix(".out"), *flags) as exporter, open(path, "a") as log:
        exporter.wait_for(lambda page: page.value("gc_pause_seconds_count"), "the log")
        before, started = cpu_seconds(exporter.pid), time.monotonic()
        with meanwhile(exporter.pid):
            for second in range(1, seconds + 1):
                print(block * blocks + wrap(pause_line(second)), end="", file=log, flush=True)
                time.sleep(max(0, started + second - time.monotonic()))
        time.sleep(1)
        used = cpu_seconds(exporter.pid) - before
        assert exporter.scrape().value("gc_pause_seconds_count") == seconds + 1, "it fell behind"
    return used


def rows(folder, seconds=10):
    path = folder / "container.log"
    for wrapper, wrap in WRAPPERS.items():
        for style, write in STYLES.items():
            ours = follow(path, wrap, write, seconds)
            grep = statistics.median(replay_bench.cpu_seconds(["grep", "-c", "Pause Young", path])
                                     for _ in range(replay_bench.ROUNDS))
            yield f"{wrapper}, {style}", f"{100 * ours / seconds:.2f}", f"{ours / grep:.1f}"
