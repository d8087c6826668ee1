"""A node with one pod of the demo JVM, imitated with namespaces and cgroups from what the chart renders."""
import os
import pathlib
import uuid

from chart import SIDECAR, only, pod_spec, render
from harness import Cgroup, Child, Exporter, Jvm, compile_workload, wait_for
from tools import ROOT, run

NOBODY = 65534  # has a passwd entry, which the JVM needs to write hsperfdata
POD = {"metadata.namespace": "sales", "metadata.name": "shop-7d9c6b5f4-x2k8p"}
IDLE = ["pool=idle:1:0"]
APP_CORES = 0.75
EXPORTER_CORES = 0.5
MEMORY_LIMIT = 512 * 2**20
OWN_FILES = "mount -t tmpfs tmpfs /tmp && mount -t tmpfs tmpfs /var/log && mkdir -m 777 /var/log/jvm"
RECORD_VOLUME = "mount -t tmpfs tmpfs /var/lib && mkdir -m 777 /var/lib/jvmpulse"


def last_descendant(pid):
    children = pathlib.Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return last_descendant(int(children[0])) if children else pid


def as_user(uid, gid, capabilities=()):
    kept = "".join(f",+{name.lower()}" for name in capabilities)
    return ["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups", "--no-new-privs",
            f"--bounding-set=-all{kept}", "--inh-caps=-all", "--pdeathsig=KILL"]


def user_of(container, gid):
    security = container["securityContext"]
    return as_user(security["runAsUser"], gid, security["capabilities"]["add"])


class Node:
    """Has a pid namespace of its own, so that an exporter with host pids finds no other JVM."""

    def __init__(self, folder, cleanup, workload=()):
        self.folder = folder
        self.cleanup = cleanup
        self.volume = compile_workload(folder / "volume")
        (self.volume / "jvmpulse.yml").write_text(only("ConfigMap", render({}))["data"]["jvmpulse.yml"])
        self.pod_uid = str(uuid.uuid4())
        self.app_id = os.urandom(32).hex()
        self._write_kubelet_logs(*POD.values(), self.pod_uid, self.app_id)
        run("chmod", "-R", "a+rX", self.volume)
        self.host_pids = self._add_pid_namespace([])
        self.pod_pids = self._add_pid_namespace(self.host_pids)
        self._start_app(self.pod_pids, self.pod_uid, self.app_id, workload)

    def add_idle_jvm(self, namespace=None, pod=None):
        """In a container of its own, which is in no known pod unless one is named."""
        pod_uid, container_id = str(uuid.uuid4()), os.urandom(32).hex()
        if pod:
            self._write_kubelet_logs(namespace, pod, pod_uid, container_id)
        self._start_app(self._add_pid_namespace(self.host_pids), pod_uid, container_id, IDLE)

    def add_sidecar(self, uid=NOBODY, gid=NOBODY):
        [container] = pod_spec("Deployment", SIDECAR)["initContainers"]
        return self._add_exporter(container, self.pod_pids, self.pod_uid, as_user(uid, gid))

    def add_sidecar_that_reads_memory(self, **values):
        [container] = pod_spec("Deployment", {**SIDECAR, "readMemory": True, **values})["initContainers"]
        return self._add_exporter(container, self.pod_pids, self.pod_uid, user_of(container, NOBODY))

    def add_sidecar_that_profiles(self):
        [container] = pod_spec("Deployment", {**SIDECAR, "profiling": {"enabled": True}})["initContainers"]
        return self._add_exporter(container, self.pod_pids, self.pod_uid, user_of(container, NOBODY))

    def add_daemonset(self, **values):
        [container] = pod_spec("DaemonSet", values)["containers"]
        return self._add_exporter(container, self.host_pids, str(uuid.uuid4()), user_of(container, 65532))

    def _write_kubelet_logs(self, namespace, pod, pod_uid, container_id):
        logs, log = self.volume / "log", f"pods/{namespace}_{pod}_{pod_uid}/app/0.log"
        (logs / log).parent.mkdir(parents=True)
        (logs / log).touch()
        (logs / "containers").mkdir(exist_ok=True)
        (logs / f"containers/{pod}_{namespace}_app-{container_id}.log").symlink_to(f"/var/log/{log}")

    def _add_pid_namespace(self, outer):
        """Starts a pause process, and returns the start of a command that joins its namespace."""
        pause = ["unshare", "--pid", "--kill-child", "sleep", "infinity"]
        starter = self.cleanup(Child([*outer, *pause])).pid
        wait_for(lambda: pathlib.Path(f"/proc/{last_descendant(starter)}/comm").read_text() == "sleep\n",
                 "the pause process")
        return ["nsenter", "--pid", f"--target={last_descendant(starter)}"]

    def _container(self, pids, pod_uid, container_id, cores):
        name = f"kubepods-burstable-pod{pod_uid.replace('-', '_')}.slice:cri-containerd:{container_id}"
        cgroup = self.cleanup(Cgroup(name, cores, MEMORY_LIMIT))
        return [*pids, *cgroup.prefix, "unshare", "--cgroup", "--mount-proc",
                ROOT / "tests/deploy/enter-container", self.volume, *cgroup.paths, "--"]

    def _start_app(self, pids, pod_uid, container_id, workload):
        [app] = pod_spec("Deployment", {**SIDECAR, "gcLog": {"enabled": True}})["containers"]
        prefix = [*self._container(pids, pod_uid, container_id, APP_CORES),
                  "sh", "-c", OWN_FILES + ' && exec "$@"', "sh", *as_user(NOBODY, NOBODY),
                  "env", "--unset=HOSTNAME", *(f"{each['name']}={each['value']}" for each in app["env"])]
        self.cleanup(Jvm("/mnt", *workload, prefix=prefix))

    def _add_exporter(self, container, pids, pod_uid, user):
        container_id = os.urandom(32).hex()
        flags = [flag.replace("/etc/jvmpulse/config", "/mnt").replace("/host/var", "/mnt")
                 for flag in container["args"] if not flag.startswith("--web.listen-address")]
        variables = [f"{each['name']}={each.get('value') or POD[each['valueFrom']['fieldRef']['fieldPath']]}"
                     for each in container["env"]]
        prefix = [*self._container(pids, pod_uid, container_id, EXPORTER_CORES),
                  "sh", "-c", RECORD_VOLUME + ' && exec "$@"', "sh", *user, "env", *variables]
        return self.cleanup(Exporter(self.folder / f"{container_id}.log", *flags, prefix=prefix))
