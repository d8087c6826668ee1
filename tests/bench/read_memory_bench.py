"""What --read-memory costs jvmpulse."""

import contextlib
import time

from harness import Exporter, Jvm
from side_by_side import cost_of, scrape_in_rounds


def rows(classes, folder, arguments, scrapes):
    """Both exporters watch one JVM at once. `arguments` make the workload of 2,000 threads."""
    with contextlib.ExitStack() as stack:
        target = f"--target.pid={stack.enter_context(Jvm(classes, *arguments)).pid}"
        exporters = [stack.enter_context(Exporter(folder / "off.log", target))]
        time.sleep(0.5)  # so that neither finds the caches warmed by the other's tick
        exporters.append(stack.enter_context(Exporter(folder / "on.log", target, "--read-memory")))
        off, on = (cost_of(*each).cores for each in zip(exporters, scrape_in_rounds(exporters, scrapes)))
        assert exporters[1].scrape().value("thread_states") >= 2000
    yield ("CPU on 2,000 threads, 2% active, % of a core",
           f"{100 * on:.2f} with the flag, {100 * off:.2f} without (**{on / off:.2f}×**)")
