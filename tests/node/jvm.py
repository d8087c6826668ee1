"""A JVM on the node: the kernel's word on it, and what one exporter tells Prometheus of it."""
import contextlib
import subprocess

from guest import run_in_guest
from kit import CLIENT
from node import soon


class Process:
    """The first process of a container or a unit."""

    def __init__(self, pid):
        self.pid = pid
        self.cgroup = run_in_guest("cat", f"/proc/{pid}/cgroup").strip().replace("0::", "/sys/fs/cgroup")

    def status(self):
        lines = run_in_guest("cat", f"/proc/{self.pid}/status").splitlines()
        return {key: text.strip() for key, _, text in (line.partition(":") for line in lines)}

    def cgroup_file(self, name):
        return run_in_guest("cat", f"{self.cgroup}/{name}")

    def cgroup_table(self, name):
        return {key: int(count) for key, count in map(str.split, self.cgroup_file(name).splitlines())}

    def cgroup_stall_seconds(self, name):
        some = self.cgroup_file(name).splitlines()[0]
        return int(some.rpartition("total=")[2]) / 1e6


class Jvm(Process):
    """Runs Service.java. `names` are its labels in jvmpulse_target_service_info."""

    def __init__(self, pid, pod_object=None, **names):
        super().__init__(pid)
        self.names = names
        self.pod = pod_object

    def order(self, name):
        """The file is the JVM's own, so that it may remove it."""
        run_in_guest("install", f"--owner={self.status()['Uid'].split()[0]}", "/dev/null",
                     f"/proc/{self.pid}/root/tmp/{name}")

    def withdraw(self, name):
        run_in_guest("rm", "-f", f"/proc/{self.pid}/root/tmp/{name}")

    def answer(self, name):
        return soon(lambda: run_in_guest("cat", f"/proc/{self.pid}/root/tmp/{name}"))

    @contextlib.contextmanager
    def burning(self):
        self.order("burn")
        try:
            yield
        finally:
            self.withdraw("burn")


def pid_of_container(status):
    container_id = status["containerID"].removeprefix("containerd://")
    procs = f"/sys/fs/cgroup/kubepods.slice/{{,*/}}*/*{container_id}.scope/cgroup.procs"
    return min(map(int, run_in_guest("bash", "-O", "nullglob", "-c", f"cat {procs}").split()))


def jvm_of_pod(node, namespace, workload):
    pod = node.pod_of(namespace, workload)
    [container] = pod["status"]["containerStatuses"]
    return Jvm(pid_of_container(container), pod, namespace=namespace, pod=pod["metadata"]["name"],
               container=container["name"], service=workload.partition("/")[2])


def jvm_of_unit(name):
    run_in_guest("systemctl", "start", name)
    return Jvm(int(run_in_guest("systemctl", "show", "--value", "--property=MainPID", name)), service=name)


def matchers(labels):
    return ",".join(f'{name}="{text}"' for name, text in labels.items())


class View:
    """The series of one JVM from one exporter, which is a pod or "unit"."""

    def __init__(self, node, exporter, jvm):
        self.node, self.exporter, self.jvm = node, exporter, jvm
        self.scope = {"exporter": exporter if exporter == "unit" else exporter["metadata"]["name"]}
        self.scope["target"] = soon(lambda: self.labels("target_service_info", **jvm.names))["target"]

    def selector(self, metric, **labels):
        return f"jvmpulse_{metric}{{{matchers(self.scope | labels)}}}"

    def series(self, metric, **labels):
        return self.node.query(self.selector(metric, **labels))

    def labels(self, metric, **labels):
        found = self.series(metric, **labels)
        assert len(found) == 1, f"{self.selector(metric, **labels)} gives {found}"
        return found[0][0]

    def total(self, metric, **labels):
        found = self.series(metric, **labels)
        assert found, f"{self.selector(metric, **labels)} is absent; in trouble: {self.troubles()}"
        return sum(value for _, value in found)

    def exporter_status(self):
        """The kubelet's word on the exporter's container, as it is now."""
        names = self.exporter["metadata"]
        status = self.node.get(names["namespace"], "pod", names["name"])["status"]
        statuses = status["containerStatuses"] + status.get("initContainerStatuses", [])
        [ours] = [each for each in statuses if each["name"] == "jvmpulse"]
        return ours

    def exporter_process(self):
        return Process(pid_of_container(self.exporter_status()))

    def ask(self, command, *flags, check=True, target=True):
        """Runs a command on this machine, through a port-forward, and about this JVM if it takes a target."""
        flags = (self.scope["target"], *flags) if target else flags
        with self.node.port_forward(self.exporter) as address:
            done = subprocess.run([CLIENT, command, *flags, f"--server={address}", "--server.timeout=5m"],
                                  capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stderr
        return done

    def execute(self, command, *flags):
        """Runs a command about this JVM in the exporter's container."""
        names = self.exporter["metadata"]
        return self.node.kubectl("exec", "-n", names["namespace"], names["name"], "-c", "jvmpulse", "--",
                                 "jvmpulse", command, self.scope["target"], *flags)

    def troubles(self):
        states = [labels for labels, _ in self.series("collector_state")]
        return {labels["collector"]: labels["reason"] for labels in states if labels["state"] != "ok"}

    def comes_to(self, expected, metric, **labels):
        def probe():
            found = self.total(metric, **labels)
            assert found == expected, f"{self.selector(metric, **labels)} is {found}, not {expected}"
            return True
        soon(probe)

    def writes_the_record(self):
        state = matchers({"exporter": self.scope["exporter"], "collector": "record", "state": "ok"})
        soon(lambda: self.node.query(f"jvmpulse_collector_state{{{state}}}"))

    def has_reason(self, collector, reason):
        self.comes_to(1, "collector_state", collector=collector, reason=reason)

    def counts_as(self, read_counter, metric, **labels):
        """A counter moves on, so the exported one must lie between two readings of the kernel's."""
        before = read_counter()
        assert before > 0
        soon(lambda: self.total(metric, **labels) >= before - 1e-6)
        assert self.total(metric, **labels) <= read_counter() + 1e-6
