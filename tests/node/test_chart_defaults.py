"""The DaemonSet as the README installs it, and a sidecar under the restricted Pod Security level."""
import json
import re
import signal

import pytest

from cgroup_checks import MEGABYTE, check_cpu, check_memory
from guest import run_in_guest, write_in_guest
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
    view.comes_to(1, "threads", pool="order")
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
    return {mode: int(views[mode].jvm.answer("collections")) for mode in ("daemonset", "sidecar")}


def test_the_daemonset_reads_every_pause_from_stdout_through_a_rotation(views, collections):
    view = views["daemonset"]
    view.comes_to(collections["daemonset"], "gc_pause_seconds_count")
    assert view.labels("gc_pause_source_info")["source"] == "stdout"
    assert view.total("gc_log_losses_total") == 0  # or the counters would have filled the gaps


def test_the_sidecar_has_every_pause_from_the_counters_and_says_why_no_more(views, collections):
    view = views["sidecar"]
    view.comes_to(collections["sidecar"], "gc_pause_seconds_count")
    assert view.labels("gc_pause_source_info")["source"] == "counters"
    assert "GC log (gc_log_on_stdout)" in view.ask("check", target=False).stdout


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


def exits(view):
    """An exporter that has seen none has no such series."""
    return {labels["reason"]: count for labels, count in view.series("target_exits_total") if count}


@pytest.fixture(scope="module")
def killed(node, views, forecasts):
    """One after the other, or the sidecar could take the other kill from the machine's count."""
    for view in (views["sidecar"], views["daemonset"]):
        run_in_guest("sh", "-c", f"touch /proc/{view.jvm.pid}/root/tmp/flood || true")  # it may be dead
        soon(lambda: exits(view))
        assert f"Memory cgroup out of memory: Killed process {view.jvm.pid} " in run_in_guest("dmesg")
    for jvm in (views["sidecar"].jvm, views["daemonset"].jvm):
        [before] = jvm.pod["status"]["containerStatuses"]

        def restarted():
            [now] = node.get(jvm.names["namespace"], "pod", jvm.names["pod"])["status"]["containerStatuses"]
            return now["restartCount"] > before["restartCount"]
        soon(restarted)


def recorded_exits(text):
    return [each for each in json.loads(text)["incidents"] if each["kind"] == "exit"]


@both_modes
def test_the_oom_kill_is_counted_and_recorded_with_its_evidence(views, killed, mode):
    assert exits(views[mode]) == {"oom_kill": 1}
    [recorded] = recorded_exits(views[mode].ask("incidents", "--format=json").stdout)
    assert recorded["name"] == "oom_kill"
    assert "kernel counted an OOM kill" in recorded["evidence"]


@both_modes
def test_the_restarted_container_carries_on_under_its_name(node, views, killed, mode):
    view = views[mode]
    jvm = jvm_of_pod(node, view.jvm.names["namespace"], f"deployment/{view.jvm.names['service']}")
    assert jvm.pid != view.jvm.pid
    view.comes_to(1, "target_info", pid=jvm.status()["NSpid"].split()[0 if mode == "daemonset" else 1])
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
def test_the_exporter_ran_throughout(views, mode):
    assert views[mode].exporter_status()["restartCount"] == 0


@pytest.fixture(scope="module")
def recorded(views, killed):
    """The ids of the kill and of its warning, before the exporters restart."""
    ids = {}
    for mode in ("daemonset", "sidecar"):
        incidents = json.loads(views[mode].ask("incidents", "--format=json").stdout)["incidents"]
        assert {"oom_kill", "container_memory_running_out"} <= {each["name"] for each in incidents}
        ids[mode] = {each["id"] for each in incidents}
    return ids


def check_it_goes_on_from_the_record(view, former, ids):
    assert view.scope["target"] == former.scope["target"]
    view.writes_the_record()
    assert exits(view) == {"oom_kill": 1}
    text = view.execute("incidents", "--format=json")
    assert ids <= {each["id"] for each in json.loads(text)["incidents"]}
    assert [each["name"] for each in recorded_exits(text)] == ["oom_kill"], "the JVM that runs has not ended"


def test_a_sidecar_that_is_oom_killed_itself_keeps_its_record_and_leaves_the_jvm_alone(node, views, recorded):
    former = views["sidecar"]
    jvm = jvm_of_pod(node, "strict", "deployment/cart")
    write_in_guest(f"{former.exporter_process().cgroup}/memory.max", "0")
    killed_at = int(run_in_guest("date", "+%s"))

    def restarted():
        status = former.exporter_status()
        return status["restartCount"] == 1 and "running" in status["state"] and status
    assert soon(restarted)["lastState"]["terminated"]["exitCode"] == 128 + signal.SIGKILL
    soon(lambda: node.query(f"timestamp({former.selector('target_service_info')}) > {killed_at + 1}"))
    check_it_goes_on_from_the_record(View(node, jvm.pod, jvm), former, recorded["sidecar"])
    assert jvm_of_pod(node, "strict", "deployment/cart").pid == jvm.pid


@pytest.fixture(scope="module")
def successor(node, views, recorded):
    """The DaemonSet's next pod, which has to start on a tainted node."""
    node.kubectl("taint", "node", "node", "dedicated=payments:NoSchedule")
    try:
        node.kubectl("delete", "pod", "-n", "jvmpulse", views["daemonset"].scope["exporter"])
        return node.pod_of("jvmpulse", "daemonset/jvmpulse")
    finally:
        node.kubectl("taint", "node", "node", "dedicated-")


def test_the_daemonset_runs_on_a_tainted_node(views, successor):
    assert successor["metadata"]["uid"] != views["daemonset"].exporter["metadata"]["uid"]
    assert successor["spec"]["nodeName"] == "node"


def test_the_daemonsets_record_outlives_its_pod(node, views, recorded, successor):
    view = View(node, successor, jvm_of_pod(node, "sales", "deployment/shop"))
    check_it_goes_on_from_the_record(view, views["daemonset"], recorded["daemonset"])
    file = "/var/lib/jvmpulse-pods/jvmpulse_jvmpulse/record.db"
    assert run_in_guest("stat", "--format=%U %a", file) == "root 600\n"
