"""A real Kubernetes API server on loopback, with admission but no nodes and no controllers."""
import contextlib
import json
import ssl
import urllib.error
import urllib.request

from tools import eventually, free_port, make_certificate, run, running

TOKEN = "only-for-this-test"


class Cluster:
    def __init__(self, folder, port):
        self.url = f"https://127.0.0.1:{port}"
        self.trust = ssl.create_default_context(cafile=folder / "api.crt")
        self.kubeconfig = folder / "kubeconfig"
        server = {"server": self.url, "certificate-authority": "api.crt"}
        self.kubeconfig.write_text(json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "test", "user": {"token": TOKEN}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}]}))
        self.kubeconfig.chmod(0o600)

    def call(self, path, body=None):
        """GETs, or POSTs a body. A refusal becomes an AssertionError with the server's words."""
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(f"{self.url}{path}?fieldValidation=Strict", data, headers)
        try:
            with urllib.request.urlopen(request, context=self.trust, timeout=60) as response:
                return json.load(response)
        except urllib.error.HTTPError as refusal:
            raise AssertionError(refusal.read().decode()) from None

    def helm(self, *arguments):
        return run("helm", "--kubeconfig", self.kubeconfig, *arguments)

    def add_namespace(self, name, standard):
        labels = {"pod-security.kubernetes.io/enforce": standard}
        return self.call("/api/v1/namespaces", {"metadata": {"name": name, "labels": labels}})

    def add_pod_of(self, workload, namespace):
        """Does what the workload's controller would; Pod Security is enforced at this step."""
        template = workload["spec"]["template"]
        metadata = {**template["metadata"], "generateName": "pod-"}
        return self.call(f"/api/v1/namespaces/{namespace}/pods", {**template, "metadata": metadata})

    def add_operator_kind(self, kind):
        """A stand-in for one of the Prometheus Operator's definitions, without its schema."""
        plural, group = kind.lower() + "s", "monitoring.coreos.com"
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        self.call("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
            "metadata": {"name": f"{plural}.{group}"},
            "spec": {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
                     "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}]}})
        eventually(lambda: kind in json.dumps(self.call(f"/apis/{group}/v1")))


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
           "--service-cluster-ip-range=10.0.0.0/24", "--disable-admission-plugins=ServiceAccount"]
    with (running(*etcd, log=folder / "etcd.log", cwd=folder),
          running(*api, log=folder / "api.log", cwd=folder)):
        cluster = Cluster(folder, port)
        eventually(lambda: cluster.add_namespace("restricted", "restricted"))
        cluster.add_namespace("privileged", "privileged")
        cluster.add_operator_kind("PodMonitor")
        cluster.add_operator_kind("PrometheusRule")
        yield cluster
