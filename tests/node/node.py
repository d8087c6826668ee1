"""The running node, as its users reach it: helm, kubectl and PromQL."""
import contextlib
import json
import os
import urllib.parse
import urllib.request

import guest
from cluster import Cluster
from kit import REGISTRY, SERVICE_IMAGE
from tools import ROOT, eventually, free_port, run, running

CHART = ROOT / "helm/jvmpulse"
OUR_IMAGE = f"--set=image.repository={REGISTRY}/jvmpulse"
EXPORTER_PORT = 10147
HANDSHAKES_TRIED = 20  # the clients give up on one after 10 s, and cannot be told to wait longer


def soon(probe):
    return eventually(probe, seconds=int(os.environ.get("JVMPULSE_NODE_PATIENCE", 600)), pause=3)


class Node:
    def __init__(self):
        self.cluster = Cluster(guest.STATE, guest.forwarded_port(guest.API_PORT))
        self.environment = {**os.environ, "KUBECONFIG": str(self.cluster.kubeconfig),
                            "KUBECACHEDIR": str(guest.STATE / "cache")}
        self.prometheus = f"http://127.0.0.1:{guest.forwarded_port(guest.PROMETHEUS_PORT)}"
        soon(lambda: self.cluster.call("/api/v1/nodes/node"))
        soon(lambda: self.kubectl("wait", "node/node", "--for=condition=Ready", "--timeout=60s"))
        for name, standard in [("sales", "baseline"), ("strict", "restricted"), ("free", "privileged")]:
            labels = {"pod-security.kubernetes.io/enforce": standard}
            self.apply(json.dumps({"apiVersion": "v1", "kind": "Namespace",
                                   "metadata": {"name": name, "labels": labels}}))

    def client(self, *command, **options):
        for _ in range(HANDSHAKES_TRIED - 1):
            try:
                return run(*command, cwd=ROOT, env=self.environment, timeout=guest.PATIENCE, **options)
            except AssertionError as failure:
                if "TLS handshake timeout" not in str(failure):
                    raise
        return run(*command, cwd=ROOT, env=self.environment, timeout=guest.PATIENCE, **options)

    def kubectl(self, *arguments, **options):
        return self.client("kubectl", *arguments, **options)

    def apply(self, manifests):
        self.kubectl("apply", "--validate=false", "-f", "-", input=manifests)

    def helm(self, verb, release, namespace, *flags, chart=CHART):
        # The API server still checks each object. Its whole schema would take it long to serve.
        return self.client("helm", *verb.split(), release, chart, "-n", namespace,
                           "--disable-openapi-validation", *flags)

    def set_daemonset(self, *flags):
        """Gives the release `jvmpulse` these values and no others, and returns its pod."""
        self.helm("upgrade", "jvmpulse", "jvmpulse", "--reset-values", OUR_IMAGE, *flags)
        return self.pod_of("jvmpulse", "daemonset/jvmpulse")

    def add_sidecar_release(self, release, namespace, values, *flags, chart=CHART):
        """Starts the service beside a sidecar, in a Deployment that has the release's name."""
        app = {"image": SERVICE_IMAGE, "args": ["-Xlog:gc*", "Service"], **values.get("app", {})}
        file = guest.STATE / f"{release}.json"
        file.write_text(json.dumps({**values, "mode": "sidecar", "fullnameOverride": release, "app": app}))
        self.helm("upgrade --install", release, namespace, OUR_IMAGE, "-f", file, *flags, chart=chart)

    def remove_release(self, release, namespace):
        """The cluster runs no garbage collector, so what the workload owns goes by its label."""
        self.client("helm", "uninstall", release, "-n", namespace)
        for kind in ("replicasets", "pods"):
            self.kubectl("delete", kind, "-n", namespace, "--wait=false",
                         f"--selector=app.kubernetes.io/instance={release}")

    def get(self, namespace, *what):
        return json.loads(self.kubectl("get", "-n", namespace, "-o", "json", *what))

    def pod_of(self, namespace, workload):
        """The workload's one pod, once it is of the newest revision and runs."""
        def ready_pod():
            owner = self.get(namespace, workload)
            status = owner["status"]
            if owner["kind"] != "Job":
                assert status.get("observedGeneration") == owner["metadata"]["generation"]
                assert status.get("updatedReplicas", status.get("updatedNumberScheduled")) == 1, status
            labels = ",".join(map("=".join, owner["spec"]["selector"]["matchLabels"].items()))
            pods = self.get(namespace, "pods", f"--selector={labels}")["items"]
            assert len(pods) == 1 and "deletionTimestamp" not in pods[0]["metadata"], f"{len(pods)} pods"
            containers = pods[0]["status"].get("containerStatuses")
            assert containers and all(each["ready"] for each in containers), pods[0]["status"]
            return pods[0]
        return soon(ready_pod)

    @contextlib.contextmanager
    def port_forward(self, pod):
        """Gives the address on this machine that leads to the pod's exporter."""
        names, port, log = pod["metadata"], free_port(), guest.STATE / "port-forward.log"

        def listens():
            text = log.read_text()
            if kubectl.poll() is not None:
                raise RuntimeError(f"kubectl port-forward ended: {text}")
            return "Forwarding from" in text
        with running("kubectl", "port-forward", "--address=127.0.0.1", "-n", names["namespace"],
                     names["name"], f"{port}:{EXPORTER_PORT}", log=log, env=self.environment) as kubectl:
            eventually(listens, seconds=guest.PATIENCE)
            yield f"localhost:{port}"

    def log_of(self, pod):
        names = pod["metadata"]
        return self.kubectl("logs", "-n", names["namespace"], names["name"], "-c", "jvmpulse")

    def query(self, expression):
        """Labels and value of each series."""
        url = f"{self.prometheus}/api/v1/query?{urllib.parse.urlencode({'query': expression})}"
        with urllib.request.urlopen(url, timeout=guest.PATIENCE) as response:
            found = json.load(response)["data"]["result"]
        return [(series["metric"], float(series["value"][1])) for series in found]
