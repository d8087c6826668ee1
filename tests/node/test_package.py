"""The .deb and its unit under systemd, beside a JVM in a unit with CPUQuota and MemoryMax."""
import json

import pytest

from cgroup_checks import MEGABYTE, check_cpu, check_memory
from guest import run_in_guest, sysctl, write_in_guest
from jvm import Process, View, jvm_of_unit
from node import soon

CONFIGURATION = "/etc/jvmpulse/jvmpulse.yml"
RECORD = "/var/lib/jvmpulse"
NAMED = "target:\n  rules: [{match: /kit/service, name: invoices}]\n"


def unit(property):
    return run_in_guest("systemctl", "show", "--value", f"--property={property}", "jvmpulse").strip()


def install(package):
    run_in_guest("dpkg", "--force-confold", "--install", f"/kit/{package}.deb")
    assert (unit("ActiveState"), unit("UnitFileState")) == ("active", "enabled")


@pytest.fixture(scope="module")
def billing(node):
    yield jvm_of_unit("billing")
    run_in_guest("dpkg", "--purge", "jvmpulse")


@pytest.fixture(scope="module")
def upgraded(node, billing):
    install("released")
    write_in_guest(CONFIGURATION, NAMED)
    run_in_guest("systemctl", "restart", "jvmpulse")
    soon(lambda: node.query('jvmpulse_heap_used_bytes{exporter="unit", target="invoices"}'))
    assert not node.query('jvmpulse_thread_states{exporter="unit"}'), "the release read memory only if asked"
    install("jvmpulse")
    soon(lambda: node.query('jvmpulse_thread_states{exporter="unit"}'))
    return View(node, "unit", billing)


def test_an_upgrade_restarts_it_with_the_configuration_that_it_had(upgraded):
    assert upgraded.scope["target"] == "invoices"
    upgraded.has_reason("hsperfdata", "none")


def test_it_runs_as_no_root_with_two_capabilities(upgraded):
    status = Process(unit("MainPID")).status()
    assert "0" not in status["Uid"].split()
    assert (status["CapEff"], status["Seccomp"]) == ("0000000000080004", "2")


def test_the_units_limits_equal_the_cgroups_files(upgraded):
    check_cpu(upgraded, cores=0.4)
    check_memory(upgraded, limit=180 * MEGABYTE)


@pytest.fixture
def swap(billing):
    run_in_guest("sh", "-ec", "fallocate -l 512M /swap; chmod 600 /swap; mkswap /swap; swapon /swap")
    yield
    run_in_guest("systemctl", "restart", "billing")
    run_in_guest("sh", "-ec", "swapoff /swap; rm /swap")


def test_a_jvm_that_swaps_is_found_to(upgraded, swap):
    assert not upgraded.series("finding", finding="swapping")
    upgraded.jvm.order("sweep")
    upgraded.comes_to(1, "finding", finding="swapping")
    assert upgraded.total("process_swap_bytes") > MEGABYTE
    assert upgraded.total("cgroup_memory_swap_bytes") > MEGABYTE


def incident_ids(*as_user):
    found = json.loads(run_in_guest(*as_user, "jvmpulse", "incidents", "invoices", "--format=json"))
    return {each["id"] for each in found["incidents"]}


def test_its_record_is_open_only_to_root_and_outlasts_a_stop(upgraded):
    upgraded.writes_the_record()
    run_in_guest("systemctl", "restart", "billing")
    ids = soon(incident_ids)
    modes = run_in_guest("stat", "--dereference", "--format=%a", RECORD, f"{RECORD}/record.db")
    assert modes.split() == ["700", "600"]
    with pytest.raises(AssertionError, match="sudo"):
        incident_ids("setpriv", "--reuid=billing", "--regid=billing", "--clear-groups", "--reset-env")
    run_in_guest("systemctl", "stop", "jvmpulse")
    assert ids <= incident_ids()
    run_in_guest("systemctl", "start", "jvmpulse")
    command = ["jvmpulse", "incidents", "--server=localhost", "--format=json"]
    served = json.loads(soon(lambda: run_in_guest(*command)))
    assert served["record"]["live"] and ids <= {each["id"] for each in served["incidents"]}


def test_it_samples_running_threads_only_with_its_drop_in(upgraded):
    def profile():
        with jvm_of_unit("billing").burning():
            return soon(lambda: run_in_guest("jvmpulse", "profile", "invoices", "--server=localhost",
                                             "--duration=3s"))
    folder = "/etc/systemd/system/jvmpulse.service.d"
    with sysctl("kernel.perf_event_paranoid", 2):
        refused = profile()
        assert "perf_event_open" in refused and "Service.crunch" not in refused
        run_in_guest("install", "-D", "-m", "644", "-t", folder, "/usr/share/jvmpulse/profiling.conf")
        try:
            run_in_guest("sh", "-c", "systemctl daemon-reload && systemctl restart jvmpulse")
            assert "Service.crunch" in profile()
        finally:
            run_in_guest("sh", "-c", f"rm -r {folder} && systemctl daemon-reload")


def test_it_reads_memory_until_a_reload_turns_that_off(upgraded):
    pid = unit("MainPID")
    upgraded.comes_to(1, "thread_states", pool="order-worker", state="timed_waiting")
    write_in_guest(CONFIGURATION, NAMED + "read-memory: false\n")
    run_in_guest("systemctl", "reload", "jvmpulse")
    soon(lambda: not upgraded.series("thread_states") and upgraded.series("heap_used_bytes"))
    assert unit("MainPID") == pid


def test_it_is_removed_and_purged_and_installs_afresh(node, upgraded):
    pid = unit("MainPID")
    run_in_guest("dpkg", "--remove", "jvmpulse")
    assert unit("ActiveState") == "inactive"
    run_in_guest("test", "!", "-e", f"/proc/{pid}", "-a", "-e", CONFIGURATION)
    run_in_guest("test", "-e", f"{RECORD}/record.db")
    run_in_guest("dpkg", "--purge", "jvmpulse")
    assert run_in_guest("find", "/etc", "/usr/bin", "/var/lib/systemd", "-name", "*jvmpulse*") == ""
    assert run_in_guest("find", "/var/lib", "-maxdepth", "2", "-name", "jvmpulse") == ""
    soon(lambda: node.query('up{exporter="unit"} == 0'))

    install("jvmpulse")
    View(node, "unit", upgraded.jvm).has_reason("hsperfdata", "none")
