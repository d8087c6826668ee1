"""How the cost grows from 50 real JVMs to 500. They take about 12 GB."""

import contextlib
import re
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

from harness import Exporter, Jvm, wait_for
from side_by_side import cost_of, scrape_in_rounds

SMALL = ["-Xmx16m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]


def oldest_snapshot_seconds(exporter, seconds=15):
    """Ticks are on time if this is no more than the interval and one tick's own time."""
    deadline = time.monotonic() + seconds
    ages = []
    while time.monotonic() < deadline:
        ages.append(float(re.search(r"\njvmpulse_snapshot_age_seconds (\S+)", exporter.get("/metrics"))[1]))
        time.sleep(0.1)
    return max(ages)


def rows(classes, folder, scrapes):
    mark = f"-Dbench={uuid.uuid4().hex}"
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(3) as starters:
        def start(_):
            return stack.enter_context(Jvm(classes, "pool=idle:38:0", options=[mark, *SMALL]))

        running = []
        for count in (50, 500):
            running += starters.map(start, range(count - len(running)))
            with Exporter(folder / "many.log", f"--target.match=^java .*{mark}",
                          prefix=["prlimit", "--nofile=16384"]) as exporter:
                wait_for(
                    lambda: exporter.get("/metrics").count("\njvmpulse_target_info{") == count, "the JVMs"
                )
                cost = cost_of(exporter, scrape_in_rounds([exporter], scrapes)[0])
                yield (str(count), f"{100 * cost.cores:.2f}", f"{cost.resident_bytes / 1e6:.0f}",
                       f"{1000 * cost.scrape_seconds:.0f}", f"{oldest_snapshot_seconds(exporter):.2f}")
