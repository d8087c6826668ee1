"""A real Kubernetes API server on loopback, with admission but no kubelet. Controllers run only on demand."""
import contextlib
import json
import ssl
import urllib.error
import urllib.request

from harness import fetch
from tools import eventually, free_port, make_certificate, run, running

TOKEN = "only-for-this-test"
AGGREGATED_DISCOVERY = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"


class Cluster:
    def __init__(self, folder, port):
        self.url = f"https://127.0.0.1:{port}"
        self.trust = ssl.create_default_context(cafile=folder / "api.crt")
        self.folder = folder
        self.kubeconfig = folder / "kubeconfig"
        server = {"server": self.url, "certificate-authority": str(folder / "api.crt")}
        self.kubeconfig.write_text(json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "test", "user": {"token": TOKEN}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}]}))
        self.kubeconfig.chmod(0o600)

    def text_of(self, path, data=None, method=None, headers=()):
        """A refusal becomes an AssertionError with the server's words."""
        headers = {"Authorization": f"Bearer {TOKEN}", **dict(headers)}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            with urllib.request.urlopen(request, context=self.trust, timeout=120) as response:
                return response.read().decode()
        except urllib.error.HTTPError as refusal:
            raise AssertionError(refusal.read().decode()) from None

    def call(self, path, body=None, method=None):
        """GETs, or POSTs a body."""
        kind = "merge-patch+json" if method == "PATCH" else "json"
        data = json.dumps(body).encode() if body else None
        return json.loads(self.text_of(f"{path}?fieldValidation=Strict", data, method,
                                       {"Content-Type": f"application/{kind}"}))

    def helm(self, *arguments):
        return run("helm", "--kubeconfig", self.kubeconfig, *arguments)

    def create(self, manifest, namespace):
        group = "/api/v1" if manifest["apiVersion"] == "v1" else f"/apis/{manifest['apiVersion']}"
        return self.call(f"{group}/namespaces/{namespace}/{manifest['kind'].lower()}s", manifest)

    def controllers(self, *names):
        """A context in which these of Kubernetes' own controllers run."""
        return running("kube-controller-manager", f"--kubeconfig={self.kubeconfig}", "--secure-port=0",
                       "--leader-elect=false", f"--controllers={','.join(names)}",
                       log=self.folder / "controllers.log")

    def add_namespace(self, name, standard):
        labels = {"pod-security.kubernetes.io/enforce": standard}
        return self.call("/api/v1/namespaces", {"metadata": {"name": name, "labels": labels}})

    def add_pod_of(self, workload, namespace, node=None):
        """Does what the workload's controller would; Pod Security is enforced at this step."""
        template = workload["spec"]["template"]
        metadata = {**template["metadata"], "generateName": workload["metadata"]["name"] + "-"}
        spec = {**template["spec"], "nodeName": node}
        return self.call(f"/api/v1/namespaces/{namespace}/pods", {"metadata": metadata, "spec": spec})

    def start_pod(self, pod, address):
        """Reports what a kubelet would of a pod that runs, but is not ready."""
        path = "/api/v1/namespaces/{namespace}/pods/{name}/status".format(**pod["metadata"])
        status = {"phase": "Running", "podIP": address, "podIPs": [{"ip": address}]}
        self.call(path, {"status": status}, "PATCH")

    def add_operator_kind(self, kind):
        """A stand-in for one of the Prometheus Operator's definitions, without its schema."""
        plural, group = kind.lower() + "s", "monitoring.coreos.com"
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        self.call("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
            "metadata": {"name": f"{plural}.{group}"},
            "spec": {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
                     "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}]}})
        eventually(lambda: kind in self.text_of(f"/apis/{group}/v1"))
        # Helm asks here, where a new kind appears later.
        eventually(lambda: kind in self.text_of("/apis", headers={"Accept": AGGREGATED_DISCOVERY}))


def start_api_server(command, cluster, stack):
    """It exits if a step of its start takes half a minute, as one can on a busy machine."""
    log = cluster.folder / "api.log"
    for _ in range(3):
        server = stack.enter_context(running(*command, log=log, cwd=cluster.folder))
        eventually(lambda: server.poll() is not None or cluster.text_of("/readyz"))
        if server.poll() is None:
            return
    raise AssertionError(f"the API server keeps exiting:\n{log.read_text()[-4000:]}")


@contextlib.contextmanager
def start_cluster(folder):
    store, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    port = free_port()
    make_certificate(folder, "api")
    (folder / "tokens.csv").write_text(f"{TOKEN},admin,1,system:masters\n")
    etcd = ["etcd", "--data-dir=etcd", "--unsafe-no-fsync", f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}", f"--listen-peer-urls={peer}"]
    api = ["kube-apiserver", f"--etcd-servers={store}", "--bind-address=127.0.0.1", f"--secure-port={port}",
           "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--token-auth-file=tokens.csv",
           "--tls-cert-file=api.crt", "--tls-private-key-file=api.key", "--service-account-issuer=test",
           "--service-account-key-file=api.crt", "--service-account-signing-key-file=api.key",
           "--service-cluster-ip-range=10.0.0.0/24",
           "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition"]
    with running(*etcd, log=folder / "etcd.log", cwd=folder), contextlib.ExitStack() as stack:
        eventually(lambda: fetch(f"{store}/health"))
        cluster = Cluster(folder, port)
        start_api_server(api, cluster, stack)
        cluster.add_namespace("restricted", "restricted")
        cluster.add_namespace("privileged", "privileged")
        cluster.add_operator_kind("PodMonitor")
        cluster.add_operator_kind("PrometheusRule")
        yield cluster
