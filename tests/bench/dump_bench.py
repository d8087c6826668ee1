"""Thread dumps beside jcmd's: whether they agree on real servers, and what each costs.

By itself it takes runtimes such as 17-G1, or `cost`."""

import collections
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / folder) for folder in ("e2e", "e2e/stacks", "drill")]
from harness import BINARY, wait_for  # noqa: E402
from jdks import class_path_of  # noqa: E402
from protocols import Http, Kafka  # noqa: E402
from real_servers import KAFKA, SPRING, STARTER, compile_server  # noqa: E402
from scenario import runtimes  # noqa: E402
from stage import Stage  # noqa: E402
from thread_print import Dump, jcmd, jcmd_command, parse_thread_print  # noqa: E402
from tomcat import free_ports  # noqa: E402
from traffic import Backend, Clients, Network  # noqa: E402
from vm.programs import Program, compile_programs  # noqa: E402

AGREEMENT_HEADS = ["Server", "Runtime", "Waiting", "Frames", "Inlined", "Equal", "Left out", "Differ"]
COST_HEADS = ["A dump of 2,000 threads", "CPU of the tool, ms", "CPU of the JVM, ms", "Safepoints"]
RUNTIMES = (*(f"{jdk}-G1" for jdk in (8, 11, 17, 21, 25, 27)),
            *(f"25-{collector}" for collector in ("Parallel", "Serial", "Shenandoah", "Z")))
OLD_LIBRARIES = {"Spring": f"{STARTER}-web:2.7.18", "Kafka": "org.apache.kafka:kafka_2.13:3.9.1"}


def server_of(name, jdk, folder):
    """Its main class and class path."""
    if jdk >= 17:
        kind = {"Spring": SPRING, "Kafka": KAFKA}[name]
        return kind.main, compile_server(kind, folder)
    libraries = {server: class_path_of(library) for server, library in OLD_LIBRARIES.items()}
    compile_programs(folder, [Path(__file__).with_name("ShopOfJdk8")], ":".join(libraries.values()))
    return f"ShopOfJdk8${name}", f"{folder}:{libraries[name]}"


def run_times(pid):
    """Each thread's nanoseconds on a CPU."""
    times = {}
    for task in Path(f"/proc/{pid}/task").iterdir():
        try:
            times[int(task.name)] = int((task / "schedstat").read_text().split()[0])
        except OSError:
            pass  # it has ended
    return times


def compare_waiting_threads(jdk, pid):
    """A thread waits if it did not run from before our dump until after the JVM's."""
    before = run_times(pid)
    dump = Dump.of(pid)
    printed = parse_thread_print(jcmd(jdk, pid, "Thread.print"))
    after = run_times(pid)
    counts = collections.Counter()
    for tid, theirs in printed.items():
        if tid not in before or before[tid] != after.get(tid):
            continue
        ours = dump.by_tid.get(tid, {}).get("frames")
        verdict = "left out" if ours is None else "equal" if ours == theirs["frames"] else "differ"
        counts.update({"waiting": 1, verdict: 1, "frames": len(theirs["frames"])})
        if verdict == "equal":
            counts["inlined"] += sum("inlined" in frame for frame in dump.by_tid[tid]["group"]["frames"])
        else:
            print(f"{theirs['name']}: {ours} but {theirs['frames']}", file=sys.stderr)
    return counts


def agreement(name, runtime, folder, seconds=8):
    """Three dumps while requests flow, and three while the backend hangs and they pile up."""
    folder.mkdir()
    protocol = {"Spring": Http, "Kafka": Kafka}[name]
    with Stage(None, runtime, None, folder, threading.Event()) as stage:
        network = stage.enter_context(Network())
        backend = Backend(network)
        port, controller_port = free_ports(2)
        ports = {"port": port, "controller.port": controller_port, "backend.port": backend.port,
                 "cache.port": Backend(network).port}
        main, class_path = server_of(name, runtime.jdk, folder)
        # With lower thresholds, a short load is enough for C2.
        compiling = ["-XX:Tier4InvocationThreshold=1000", "-XX:Tier4MinInvocationThreshold=200",
                     "-XX:Tier4CompileThreshold=3000"]
        options = ["-Xmx256m", *compiling, *(f"-D{key}={value}" for key, value in ports.items())]
        jvm = stage.launch(main, options=options, class_path=class_path, container=Anywhere)
        jvm.wait_for_output("^ready", timeout=300)
        clients = Clients(network, port, protocol)
        wait_for(lambda: network.run(clients.ask(protocol.first(), timeout=30, gives_up=True)), "an answer")
        clients.rate = 200
        time.sleep(seconds)
        counts = collections.Counter()
        for number in range(6):
            if number == 3:
                backend.hang()
                time.sleep(2)
            counts += compare_waiting_threads(runtime.jdk, jvm.pid)
        return counts


class Anywhere:
    """In place of a container: the JVM stays in our cgroup."""
    prefix = ()


def agreement_rows(folder, names=RUNTIMES):
    for runtime in runtimes(*names):
        for name in ("Spring", "Kafka"):
            counts = agreement(name, runtime, folder / f"{name}-{runtime}")
            yield name, str(runtime), *(f"{counts[head.lower()]:,}" for head in AGREEMENT_HEADS[2:])


def cost_of(command, pid, log):
    def spent():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (1000 * (children.ru_utime + children.ru_stime), sum(run_times(pid).values()) / 1e6,
                log.read_text().count('Safepoint "'))
    before = spent()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    after = spent()
    assert output.count("Waits.deep(") >= 2000 * 31
    return [end - start for start, end in zip(before, after)]


def cost_rows(folder, rounds=5):
    """Each thread has about 40 frames. jcmd runs without C2 and under Serial, which favours it."""
    classes = compile_programs(folder, [TESTS / "e2e" / "stacks" / "Waits"])
    log = folder / "safepoints.log"
    with Program(classes, "21-G1", "Waits", options=[f"-Xlog:safepoint:file={log}"]) as jvm:
        jvm.ask("crowd 2000 30")
        jvm.ask("settle")
        commands = {"`jvmpulse threads`": [BINARY, "threads", str(jvm.pid)],
                    "`jcmd Thread.print`": jcmd_command(jvm.version, jvm.pid, "Thread.print")}
        for title, command in commands.items():
            tool, target, safepoints = zip(*(cost_of(command, jvm.pid, log) for _ in range(rounds)))
            yield (title, f"{statistics.median(tool):.0f}", f"{statistics.median(target):.0f}",
                   f"{sum(safepoints)} in {rounds} dumps")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asked, place = sys.argv[1:], Path(temporary)
        for row in cost_rows(place) if asked == ["cost"] else agreement_rows(place, asked or RUNTIMES):
            print(*row, sep=" | ", flush=True)
