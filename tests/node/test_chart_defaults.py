"""The DaemonSet as the README installs it, and a sidecar under the restricted Pod Security level."""
import re

import pytest

from cgroup_checks import MEGABYTE, check_cpu, check_memory
from guest import run_in_guest
from jvm import View, jvm_of_pod
from kit import HERE
from node import soon

both_modes = pytest.mark.parametrize("mode", ["daemonset", "sidecar"])


def apparmor_refusals():
    return [line for line in run_in_guest("dmesg").splitlines() if 'apparmor="DENIED"' in line]


def askers(refusals):
    return set(re.findall(r" pid=(\d+) ", "\n".join(refusals)))


@pytest.fixture(scope="module")
def views(node, jvms):
    daemonset = node.set_daemonset()
    return {"daemonset": View(node, daemonset, jvms.plain),
            "sidecar": View(node, jvms.with_sidecar.pod, jvms.with_sidecar),
            "privileged": View(node, daemonset, jvms.privileged), "node": View(node, daemonset, jvms.of_node)}


def seconds_watched(view):
    return view.total("process_cpu_entitled_seconds_total") / view.total("process_cpu_entitlement_cores")


@pytest.fixture(scope="module", autouse=True)
def settled(views):
    """The kernel's log once every JVM is found. The other tests run while it is to stay as it is."""
    watched = soon(lambda: seconds_watched(views["node"]))
    return apparmor_refusals(), watched


@pytest.fixture(scope="module", autouse=True)
def first_log(views):
    """Sets the JVMs collecting while other things are checked. Gives the file that is about to be rotated."""
    views["daemonset"].comes_to(1, "gc_pause_source_info", source="stdout")
    jvm = views["daemonset"].jvm
    [container] = jvm.pod["status"]["containerStatuses"]
    path = "/var/log/pods/{namespace}_{name}_{uid}".format(**jvm.pod["metadata"])
    path += "/{name}/{restartCount}.log".format(**container)
    inode = run_in_guest("stat", "--format=%i", path)
    for mode in ("daemonset", "sidecar"):
        views[mode].jvm.order("garbage")
    return path, inode


@both_modes
def test_it_is_known_by_namespace_pod_and_container(views, mode):
    labels = views[mode].labels("target_service_info")
    assert views[mode].jvm.names.items() <= labels.items()
    assert (labels["namespace"], labels["service"], labels["container"]) == {
        "daemonset": ("sales", "shop", "web"), "sidecar": ("strict", "cart", "app")}[mode]


def test_the_sidecar_leaves_a_guaranteed_pod_guaranteed(views):
    assert views["sidecar"].jvm.pod["status"]["qosClass"] == "Guaranteed"
    assert run_in_guest("cat", f"/proc/{views['sidecar'].jvm.pid}/oom_score_adj") == "-997\n"


@pytest.mark.parametrize("place, cores", [("privileged", 0.6), ("node", 0.4)])
def test_a_jvm_outside_our_apparmor_profile_has_cpu_threads_limits_and_the_real_reason(views, place, cores):
    view = views[place]
    view.comes_to(cores, "process_cpu_entitlement_cores")
    view.comes_to(1, "threads", pool="order-fulfilmen")
    view.has_reason("hsperfdata", "apparmor_forbids")
    assert not view.series("heap_used_bytes")
    assert not {"other_uid", "permission_denied"} & set(view.troubles().values())

    def seconds_in_stat():
        fields = run_in_guest("cat", f"/proc/{view.jvm.pid}/stat").rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / 100
    before = seconds_in_stat()
    soon(lambda: view.total("process_cpu_seconds_total") >= before)
    assert view.total("process_cpu_seconds_total") <= seconds_in_stat() + 0.02  # each field is rounded down


@both_modes
def test_entitlement_throttling_and_pressure_equal_the_cgroups_files(views, mode):
    check_cpu(views[mode], cores=0.3)


@pytest.fixture(scope="module")
def collections(views, first_log):
    """Each JVM's own count, once it has come to rest after a rotation of the log."""
    path, inode = first_log
    soon(lambda: run_in_guest("stat", "--format=%i", path) != inode)
    soon(lambda: "Pause Young" in run_in_guest("cat", path))
    for mode in ("daemonset", "sidecar"):
        views[mode].jvm.withdraw("garbage")
    return {mode: views[mode].jvm.answer("collections") for mode in ("daemonset", "sidecar")}


def test_the_daemonset_reads_every_pause_from_stdout_through_a_rotation(views, collections):
    view = views["daemonset"]
    view.comes_to(collections["daemonset"], "gc_pause_seconds_count")
    assert view.labels("gc_pause_source_info")["source"] == "stdout"
    assert view.total("gc_log_losses_total") == 0  # or the counters would have filled the gaps


def test_the_sidecar_has_every_pause_from_the_counters_and_says_why_no_more(views, collections):
    view = views["sidecar"]
    view.comes_to(collections["sidecar"], "gc_pause_seconds_count")
    assert view.labels("gc_pause_source_info")["source"] == "counters"
    assert "gc_log_on_stdout" in view.troubles().values()


@both_modes
def test_memory_equals_the_cgroups_files(views, collections, mode):
    check_memory(views[mode], limit=128 * MEGABYTE)
    assert not views[mode].series("collector_state", state="failed")


@pytest.fixture(scope="module")
def leaking(views, collections):
    for mode in ("daemonset", "sidecar"):
        assert not views[mode].series("resource_exhaustion_seconds", resource="container_memory")
        views[mode].jvm.order("leak")


def test_a_job_with_the_kustomize_sidecar_is_watched_and_completes(node, leaking):
    node.kubectl("delete", "jobs", "--all", "-n", "strict")
    node.apply(node.kubectl("kustomize", HERE / "job"))
    jvm = jvm_of_pod(node, "strict", "job/nightly")
    assert jvm.pod["status"]["qosClass"] == "Guaranteed"
    View(node, jvm.pod, jvm).comes_to(0.4, "process_cpu_entitlement_cores")
    jvm.order("exit")
    soon(lambda: node.get("strict", "job/nightly")["status"].get("succeeded") == 1)
    [sidecar] = node.get("strict", "pod", jvm.names["pod"])["status"]["initContainerStatuses"]
    assert sidecar["state"]["terminated"]["exitCode"] == 0


@pytest.fixture(scope="module")
def forecasts(node, views, leaking):
    """For each mode, the share of the limit that was in use when the kill was first forecast."""
    def share_at_forecast(view):
        forecast = view.selector("resource_exhaustion_seconds", resource="container_memory")
        share = view.selector("resource_utilization_ratio", resource="container_memory")
        return node.query(f"min_over_time(({share} and {forecast})[10m:2s])")
    return {mode: soon(lambda: share_at_forecast(views[mode]))[0][1] for mode in ("daemonset", "sidecar")}


@both_modes
def test_an_oom_kill_is_forecast_with_room_to_spare(forecasts, mode):
    assert forecasts[mode] < 0.9


@pytest.fixture(scope="module")
def killed(node, views, forecasts):
    for mode in ("daemonset", "sidecar"):
        run_in_guest("sh", "-c", f"touch /proc/{views[mode].jvm.pid}/root/tmp/flood || true")  # may be dead
    for mode in ("daemonset", "sidecar"):
        jvm = views[mode].jvm
        [before] = jvm.pod["status"]["containerStatuses"]

        def restarted():
            [now] = node.get(jvm.names["namespace"], "pod", jvm.names["pod"])["status"]["containerStatuses"]
            return now["restartCount"] > before["restartCount"]
        soon(restarted)
        assert f"Memory cgroup out of memory: Killed process {jvm.pid} " in run_in_guest("dmesg")


def test_the_daemonset_counts_the_oom_kill(views, killed):
    views["daemonset"].comes_to(1, "target_exits_total")
    assert views["daemonset"].total("target_exits_total", reason="oom_kill") == 1


def test_the_sidecar_counts_the_kill_and_says_if_it_could_not_see_the_cause(node, views, killed):
    view = views["sidecar"]
    view.comes_to(1, "target_exits_total")
    # The container's own count can be read only in the moment before its cgroup is removed.
    if view.total("target_exits_total", reason="oom_kill") == 0:
        assert view.total("target_exits_total", reason="killed") == 1
        assert "No count of OOM kills could be read" in node.log_of(view.exporter)


@both_modes
def test_the_restarted_container_carries_on_under_its_name(node, views, killed, mode):
    view = views[mode]
    jvm = jvm_of_pod(node, view.jvm.names["namespace"], f"deployment/{view.jvm.names['service']}")
    assert jvm.pid != view.jvm.pid
    pids = run_in_guest("grep", "NSpid", f"/proc/{jvm.pid}/status").split()
    view.comes_to(1, "target_info", pid=pids[1 if mode == "daemonset" else 2])
    view.comes_to(1, "target_service_info", **jvm.names)
    view.comes_to(1, "gc_pause_source_info", source="stdout" if mode == "daemonset" else "counters")
    assert view.total("target_exits_total") == 1


def test_apparmor_logs_nothing_once_discovery_has_settled(views, settled):
    refusals, watched = settled
    assert refusals, "AppArmor is not enforced, or does not log"
    soon(lambda: seconds_watched(views["node"]) > watched + 45)  # two rounds of discovery
    later = apparmor_refusals()[len(refusals):]
    assert not askers(later) & askers(refusals)
    assert len(later) <= 1, "only the Job's sidecar has started since, and that asks once"


@both_modes
def test_the_exporter_ran_throughout(node, views, mode):
    names = views[mode].exporter["metadata"]
    status = node.get(names["namespace"], "pod", names["name"])["status"]
    statuses = status["containerStatuses"] + status.get("initContainerStatuses", [])
    assert [each["restartCount"] for each in statuses if each["name"] == "jvmpulse"] == [0]
