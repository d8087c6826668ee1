"""helm upgrade from the last release's chart, image and values."""
import pytest

from code_checks import check_dump
from guest import STATE
from jvm import View, jvm_of_pod
from kit import REGISTRY, RELEASED
from node import OUR_IMAGE, soon

RELEASED_CHART = RELEASED / "source/helm/jvmpulse"
RELEASED_IMAGE = f"--set=image.repository={REGISTRY}/released"
# The old pod and the new must fit the one CPU together.
GUARANTEED = {"app": {"resources": {"limits": {"cpu": "150m", "memory": "128Mi"}}}}


def names_of_series(node, pod):
    selector = f'{{exporter="{pod["metadata"]["name"]}", __name__=~"jvmpulse_(heap|process|cgroup)_.*"}}'
    return {labels["__name__"] for labels, _ in node.query(f"count by (__name__) ({selector})")}


@pytest.fixture(scope="module")
def before(node, jvms):
    """Upgrades both releases, and gives the metrics that each had and the sidecar's former pod."""
    node.helm("install", "elder", "free", RELEASED_IMAGE, chart=RELEASED_CHART)
    node.add_sidecar_release("till", "strict", GUARANTEED, RELEASED_IMAGE, chart=RELEASED_CHART)
    pods = {"elder": node.pod_of("free", "daemonset/elder-jvmpulse"),
            "till": node.pod_of("strict", "deployment/till")}
    for pod in pods.values():
        soon(lambda: "jvmpulse_heap_used_bytes" in names_of_series(node, pod))
    metrics = {release: names_of_series(node, pod) for release, pod in pods.items()}
    # The one knows only the old chart's values; the other has them laid over today's.
    node.helm("upgrade", "elder", "free", "--reuse-values", OUR_IMAGE)
    values = STATE / "released-values.yaml"
    values.write_text(node.client("helm", "get", "values", "till", "-n", "strict", "--all", "-o", "yaml"))
    node.helm("upgrade", "till", "strict", "-f", values, OUR_IMAGE)
    yield metrics, pods["till"]
    node.remove_release("elder", "free")
    node.remove_release("till", "strict")


def test_the_daemonset_keeps_its_metrics_and_the_nodes_logs_and_gains_the_jvms_memory(node, jvms, before):
    pod = node.pod_of("free", "daemonset/elder-jvmpulse")
    view = View(node, pod, jvms.plain)
    view.comes_to(1, "gc_pause_source_info", source="stdout")
    view.comes_to(0, "deadlocked_threads")
    view.writes_the_record()
    check_dump(view)
    soon(lambda: before[0]["elder"] <= names_of_series(node, pod))


def test_the_sidecar_keeps_its_metrics_and_the_pod_its_class(node, before):
    metrics, former_pod = before
    jvm = jvm_of_pod(node, "strict", "deployment/till")
    assert (former_pod["status"]["qosClass"], jvm.pod["status"]["qosClass"]) == ("Guaranteed", "Guaranteed")
    view = View(node, jvm.pod, jvm)
    view.comes_to(0.15, "process_cpu_entitlement_cores")
    view.writes_the_record()
    soon(lambda: metrics["till"] <= names_of_series(node, jvm.pod))
