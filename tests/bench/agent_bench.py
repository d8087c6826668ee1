"""jvmpulse beside what jmx_exporter's Java agent adds to a JVM."""

import contextlib
import time

from harness import Exporter, Jvm
from jdks import jar_of
from side_by_side import (WARMING_SCRAPES, cost_of, cpu_seconds, free_address, resident_bytes,
                          scrape_in_rounds, timed_scrape)

AGENT = "io.prometheus.jmx:jmx_prometheus_javaagent:1.0.1"


def overhead_seconds(jvm):
    """The JVM's CPU time but for its workload, whose noise would drown the agent's."""
    workload = sum(jvm.report()["cpu_seconds"].values())
    return cpu_seconds(jvm.pid) - workload


def rows(classes, folder, arguments, scrapes):
    address = free_address()
    (folder / "agent.yml").write_text("rules: [{pattern: '.*'}]\n")
    with contextlib.ExitStack() as stack:
        option = f"-javaagent:{jar_of(AGENT)}={address}:{folder}/agent.yml"
        with_agent = stack.enter_context(Jvm(classes, *arguments, options=[option]))
        with_agent.url = "http://" + address
        twin = stack.enter_context(Jvm(classes, *arguments))
        ours = stack.enter_context(Exporter(folder / "agent.log", f"--target.pid={twin.pid}"))
        for _ in range(WARMING_SCRAPES):  # so that the agent is not charged for being compiled
            timed_scrape(with_agent.url)
            timed_scrape(ours.url)
        time.sleep(5)

        def used_seconds(server):
            if server is ours:
                return cpu_seconds(ours.pid)
            return overhead_seconds(with_agent) - overhead_seconds(twin)

        servers = [ours, with_agent]
        cost, agents = map(cost_of, servers, scrape_in_rounds(servers, scrapes, used_seconds))
        assert ours.scrape().value("thread_states") >= 200
        yield "CPU, % of a core: median", 100 * cost.cores, 100 * agents.cores
        yield "and mean", 100 * cost.mean_cores, 100 * agents.mean_cores
        yield "resident MB", cost.resident_bytes / 1e6, (
            agents.resident_bytes - resident_bytes(twin.pid)
        ) / 1e6
        yield "scrape, ms", 1000 * cost.scrape_seconds, 1000 * agents.scrape_seconds
