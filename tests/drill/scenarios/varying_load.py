"""The four real servers side by side, healthy under all that looks like an outage and is none."""

import asyncio
import collections
import os
import random
import time
from pathlib import Path

from harness import Page
from real_servers import JETTY, KAFKA, NETTY, SPRING, RealServer
from scenario import OUTAGES, scenario
from stage import Moment, findings

PHASE_SECONDS = 25
PATIENT = 90  # seconds


def idle(server):
    server.clients.rate = 0


def burst(server):
    """More at once than any pool has workers, while the backend is slow. They stay as idle connections."""
    server.backend.delay = 0.15
    server.clients.send(server.kind.protocol.ordinary(), 300, timeout=PATIENT)


def slow_uploads(server):
    server.clients.send(server.kind.protocol.upload(20_000), 20, timeout=PATIENT, bytes_a_second=1000)


def back_pressure(server):
    server.clients.send(server.kind.protocol.upload(300_000, held_back_for=20), 20, timeout=PATIENT)


def long_polls(server):
    server.clients.send(server.kind.protocol.long_poll(22), 60, timeout=PATIENT)


def clients_that_give_up(server):
    for seconds in (1, 5, 9):
        server.clients.send(server.kind.protocol.long_poll(22), timeout=seconds, gives_up=True)


async def vary(server, seed):
    chance = random.Random(seed)
    phases = [idle, burst, slow_uploads, back_pressure, long_polls, clients_that_give_up]
    server.clients.timeout = PATIENT
    while True:
        for phase in chance.sample(phases, len(phases)):
            server.clients.rate = chance.choice([1, 3, 8])
            server.backend.delay = 0.005
            phase(server)
            await asyncio.sleep(PHASE_SECONDS)


def cpu_seconds(pids):
    fields = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def verdicts_of(page):
    """Half an hour of whole pages would take a gigabyte."""
    kept = ("jvmpulse_finding", "jvmpulse_all_clear", "jvmpulse_waiting_", "jvmpulse_process_cpu_seconds")
    return Page("\n".join(line for line in page.text.splitlines() if line.startswith(kept)))


def series_by_target(page):
    counts = collections.Counter(labels["target"] for _, labels, _ in page.samples if "target" in labels)
    return ", ".join(f"{target} {count}" for target, count in sorted(counts.items()))


def run_for(stage, seconds):
    servers = [RealServer(stage, kind) for kind in (SPRING, JETTY, NETTY, KAFKA)]
    targets = [f"--target.pid={server.jvm.pid}" for server in servers]
    lean = stage.start_exporter(*targets, "--metrics.set=lean")
    exporter = stage.start_exporter(*targets)  # the last is the stage's
    for seed, server in enumerate(servers):
        server.clients.network.start(vary(server, seed))

    def shorten(page):
        stage.moments[-1] = Moment(stage.moments[-1].time, verdicts_of(page))

    pids = [os.getpid(), exporter.pid, *(server.jvm.pid for server in servers)]
    began, cpu_before = time.monotonic(), cpu_seconds(pids)
    page = stage.watch(seconds, until=shorten)
    cores = (cpu_seconds(pids) - cpu_before) / (time.monotonic() - began)

    outcomes = sum((server.clients.outcomes for server in servers), collections.Counter())
    # A server may close an idle connection just as a client takes it.
    stage.check(outcomes["failed"] <= outcomes["answered"] / 1000, f"requests failed: {outcomes}")
    stage.check(len(page.series("waiting_requests", state="unread")) == len(servers),
                "not every server's sockets were being read")
    clear = [value for moment in stage.moments for _, value in moment.page.series("all_clear")]
    warnings = set().union(*(findings(moment.page) for moment in stage.moments))
    stage.note(f"{outcomes['answered']} answers on {cores:.2f} cores; "
               f"all-clear {sum(clear) / len(clear):.0%} of the time; "
               f"findings: {', '.join(sorted(warnings)) or 'none'}")
    stage.note(f"series: {series_by_target(exporter.scrape())}; lean: {series_by_target(lean.scrape())}")


def lasting(seconds):
    @scenario(healthy=True, may_warn=True, forbid=OUTAGES, cores=0.5)
    def four_real_servers(stage):
        run_for(stage, seconds)
    return four_real_servers


EACH_PHASE_ONCE = lasting(6 * PHASE_SECONDS)
