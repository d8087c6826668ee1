"""Which nodes get a pod, and what Prometheus finds and calls it, in each of the usual ways to scrape.

The API server, its controllers, Prometheus's discovery and the exporter are real. The pods have no kubelet,
so each job's last rule sends the scrape to the one exporter, or the one application, on loopback.
"""
import contextlib
import copy
import itertools
import pathlib
import re
import shutil
import urllib.parse

import pytest
import yaml

from chart import SIDECAR, only, render
from pod import IDLE, POD, Node
from servers import ConfiguredPrometheus, serving
from tools import ROOT, eventually, run

NAMESPACE = "scraped"
NODES = {
    "plain": ({}, []),
    "dedicated": ({}, [{"key": "dedicated", "value": "jvm", "effect": "NoSchedule"}]),
    "fargate": ({"eks.amazonaws.com/compute-type": "fargate"},
                [{"key": "eks.amazonaws.com/compute-type", "value": "fargate", "effect": "NoSchedule"}])}
DAEMONSET = {"podMonitor": {"enabled": True}, "extraArgs": ["--collector.micrometer"]}
APP_ANNOTATIONS = {"prometheus.io/port": "8080", "prometheus.io/path": "/actuator/prometheus"}
POD_NAMES = [{"source_labels": ["__meta_kubernetes_namespace"], "target_label": "namespace"},
             {"source_labels": ["__meta_kubernetes_pod_name"], "target_label": "pod"}]


def annotation_job(role, annotated):
    """As Prometheus's own Helm chart has them, for pods and for Services."""
    prefix = f"__meta_kubernetes_{annotated}_annotation_prometheus_io_"
    return {"honor_labels": True, "kubernetes_sd_configs": [{"role": role}], "relabel_configs": [
        {"source_labels": [prefix + "scrape"], "regex": "true", "action": "keep"},
        {"source_labels": [prefix + "scheme"], "regex": "(https?)", "target_label": "__scheme__"},
        {"source_labels": [prefix + "path"], "regex": "(.+)", "target_label": "__metrics_path__"},
        {"source_labels": ["__address__", prefix + "port"], "regex": r"(.+?)(?::\d+)?;(\d+)",
         "replacement": "$1:$2", "target_label": "__address__"}, *POD_NAMES]}


def pod_monitor_job(monitor):
    """As the Operator would write it."""
    def in_snake_case(rules):
        return [{re.sub("([A-Z])", r"_\1", key).lower(): value for key, value in rule.items()}
                for rule in rules]

    [endpoint] = monitor["spec"]["podMetricsEndpoints"]
    wanted = {"label_" + re.sub(r"\W", "_", name): value
              for name, value in monitor["spec"]["selector"]["matchLabels"].items()}
    kept = [{"source_labels": [f"__meta_kubernetes_pod_{name}"], "regex": value, "action": "keep"}
            for name, value in {**wanted, "container_port_name": endpoint["port"]}.items()]
    container = {"source_labels": ["__meta_kubernetes_pod_container_name"], "target_label": "container"}
    return {"honor_labels": endpoint["honorLabels"], "kubernetes_sd_configs": [{"role": "pod"}],
            "relabel_configs": [*kept, *POD_NAMES, container, *in_snake_case(endpoint["relabelings"])],
            "metric_relabel_configs": in_snake_case(endpoint.get("metricRelabelings", []))}


def on_loopback(name, job, cluster, servers):
    job = {**copy.deepcopy(job), "job_name": name}
    job["kubernetes_sd_configs"][0].update(kubeconfig_file=str(cluster.kubeconfig),
                                           namespaces={"names": [NAMESPACE]})
    job["relabel_configs"] += [
        {"source_labels": ["__address__"], "target_label": "instance"},
        *({"source_labels": ["instance"], "regex": f".*:{port}", "replacement": address,
           "target_label": "__address__"} for port, address in servers.items()),
        {"source_labels": ["__address__"], "regex": r"127\.0\.0\.1:\d+", "action": "keep"}]
    return job


def daemon_pods(cluster):
    """By the node that the controller made each for."""
    def node_of(pod):
        [term] = pod["spec"]["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"][
            "nodeSelectorTerms"]
        return term["matchFields"][0]["values"][0]
    pods = cluster.call(f"/api/v1/namespaces/{NAMESPACE}/pods")["items"]
    return {node_of(pod): pod for pod in pods if "ownerReferences" in pod["metadata"]}


@pytest.fixture(scope="module")
def workloads(cluster):
    """The DaemonSet, the Kustomize overlay, and the chart's sidecar beside an application with metrics."""
    cluster.add_namespace(NAMESPACE, "privileged")
    for name, (labels, taints) in NODES.items():
        metadata = {"name": name, "labels": {"kubernetes.io/os": "linux", **labels}}
        cluster.call("/api/v1/nodes", {"metadata": metadata, "spec": {"taints": taints}})
    sidecar = {**SIDECAR, "fullnameOverride": "till", "podAnnotations": APP_ANNOTATIONS}
    manifests = [*render(DAEMONSET, "-n", NAMESPACE), *render(sidecar, "-n", NAMESPACE),
                 *yaml.safe_load_all(run("kustomize", "build", ROOT / "tests/deploy/overlay"))]
    addresses = (f"192.0.2.{number}" for number in itertools.count(2))
    for manifest in manifests:
        created = cluster.create(manifest, NAMESPACE)
        if manifest["kind"] in ("Deployment", "StatefulSet"):
            cluster.start_pod(cluster.add_pod_of(created, NAMESPACE, "plain"), next(addresses))
    with cluster.controllers("daemonset", "endpoint"):
        yield manifests


@pytest.fixture(scope="module")
def prometheus(cluster, workloads, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        node = Node(tmp_path_factory.mktemp("node"), stack.enter_context, IDLE)
        node.add_idle_jvm("billing", "ledger-0")
        node.add_idle_jvm()
        exporter = node.add_daemonset(**DAEMONSET)
        cluster.start_pod(eventually(lambda: daemon_pods(cluster).get("plain")), "192.0.2.1")
        servers = {10147: urllib.parse.urlsplit(exporter.url).netloc,
                   8080: stack.enter_context(serving({"/actuator/prometheus": "orders_total 7\n"}))}
        monitor = pod_monitor_job(only("PodMonitor", workloads))
        [shipped] = yaml.safe_load((ROOT / "deploy/prometheus/scrape.yml").read_text())["scrape_configs"]
        jobs = {"pods": annotation_job("pod", "pod"), "services": annotation_job("endpoints", "service"),
                "shipped": shipped, "monitor": monitor, "unhonoured": {**monitor, "honor_labels": False}}
        # Debian's Prometheus is built without Kubernetes' discovery.
        program = pathlib.Path(shutil.which("kube-apiserver")).with_name("prometheus")
        yield stack.enter_context(ConfiguredPrometheus(
            node.folder, [on_loopback(name, job, cluster, servers) for name, job in jobs.items()],
            program=program, interval="3s"))  # which is also the time that a scrape may take


def test_a_tainted_node_gets_a_pod_unless_it_can_run_none(cluster, workloads):
    path = f"/apis/apps/v1/namespaces/{NAMESPACE}/daemonsets/test-jvmpulse"
    assert eventually(lambda: cluster.call(path)["status"]["desiredNumberScheduled"]) == 2
    eventually(lambda: daemon_pods(cluster).keys() == {"plain", "dedicated"})


def scraped(prometheus, metric):
    """The job and the workload of each series."""
    return sorted((labels["job"], labels["pod"].rpartition("-")[0]) for labels, _ in prometheus.query(metric))


def test_annotations_have_the_application_and_the_exporter_scraped_once_each(prometheus):
    def both_are_scraped():
        assert scraped(prometheus, "orders_total") == [("pods", "store"), ("pods", "till")]
        assert scraped(prometheus, 'jvmpulse_build_info{job=~"pods|services"}') == [
            ("pods", "test-jvmpulse"), ("pods", "web"), ("services", "store"), ("services", "till")]
        return True
    eventually(both_are_scraped)


def test_the_shipped_job_finds_every_exporter(prometheus):
    eventually(lambda: scraped(prometheus, 'jvmpulse_build_info{job="shipped"}') == [
        ("shipped", name) for name in ("store", "test-jvmpulse", "till", "web")])


@pytest.mark.parametrize("job", ["pods", "shipped", "monitor", "unhonoured"])
def test_a_dashboard_that_sums_by_instance_sees_each_jvm_apart(prometheus, job):
    def each_has_its_own_labels():
        found = {}
        for labels, _ in prometheus.query(
                f'count by (instance, application, namespace, pod, target) (jvm_info{{job="{job}"}})'):
            instance = labels["instance"].removesuffix("/" + labels["target"])
            found[instance] = (labels.get("application"), labels.get("namespace"), labels.get("pod"))
        assert found.get("/".join(POD.values())) == ("shop", *POD.values())
        assert found.get("billing/ledger-0") == ("ledger", "billing", "ledger-0")
        # The JVM in no pod goes by the DaemonSet's address, and unless labels are honoured by its pod too.
        assert "192.0.2.1:10147" in found
        assert job == "unhonoured" or found["192.0.2.1:10147"] == ("Workload", None, None)
        assert job == "pods" or not prometheus.query(f'jvm_info{{job="{job}", instance="192.0.2.1:10147"}}')
        return True
    eventually(each_has_its_own_labels)


@pytest.mark.parametrize("job", ["pods", "shipped", "monitor", "unhonoured"])
def test_jvmpulses_own_series_keep_the_address_that_alerts_link_to(prometheus, job):
    scrapes = f'job="{job}", instance="192.0.2.1:10147", namespace="{NAMESPACE}", application=""'
    eventually(lambda: len(prometheus.query(f"jvmpulse_target_info{{{scrapes}}}")) == 3)
