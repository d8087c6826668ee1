"""Reading the JVM's memory in both modes, at Yama's scopes 0 and 1."""
import pytest

from guest import run_in_guest
from jvm import View, jvm_of_pod

SIDECARS = {"tracer": ("free", {"readMemory": True}), "meek": ("strict", {})}


def set_yama(scope):
    run_in_guest("sysctl", f"kernel.yama.ptrace_scope={scope}")


@pytest.fixture(scope="module", params=[0, 1], ids="scope {}".format)
def scope(request, node, jvms):
    """Memory that is open stays open, so the exporters start anew at each scope."""
    set_yama(request.param)
    restart = f"--set-string=podAnnotations.scope={request.param}"
    for release, (namespace, values) in SIDECARS.items():
        node.add_sidecar_release(release, namespace, values)
    yield request.param, node.set_daemonset(restart)
    for release, (namespace, _) in SIDECARS.items():
        node.remove_release(release, namespace)
    set_yama(1)


def check_memory_is_read(view):
    # The kernel keeps only 15 bytes of this name.
    view.comes_to(1, "thread_states", pool="order-fulfilment-worker", state="timed_waiting")
    view.comes_to(0, "deadlocked_threads")
    assert view.total("buffer_pool_used_bytes", pool="direct") >= 64 * 1024


def view_of_sidecar(node, release):
    jvm = jvm_of_pod(node, SIDECARS[release][0], f"deployment/{release}")
    return View(node, jvm.pod, jvm)


def test_the_daemonset_reads_it_by_default(node, jvms, scope):
    _, daemonset = scope
    check_memory_is_read(View(node, daemonset, jvms.plain))
    View(node, daemonset, jvms.privileged).has_reason("java_threads", "apparmor_forbids")


def test_a_sidecar_with_the_charts_rights_reads_it(node, scope):
    check_memory_is_read(view_of_sidecar(node, "tracer"))


def test_a_restricted_sidecar_reads_it_unless_yama_forbids(node, scope):
    view = view_of_sidecar(node, "meek")
    if scope[0] == 0:
        check_memory_is_read(view)
    else:
        view.has_reason("java_threads", "yama_forbids")
        view.has_reason("hsperfdata", "none")
        assert not view.series("thread_states")
