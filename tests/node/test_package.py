"""The .deb and its unit under systemd, beside a JVM in a unit with CPUQuota and MemoryMax."""
import pytest

from cgroup_checks import MEGABYTE, check_cpu, check_memory
from guest import run_in_guest, write_in_guest
from jvm import View, jvm_of_unit
from node import soon

CONFIGURATION = "/etc/jvmpulse/jvmpulse.yml"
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
    lines = run_in_guest("cat", f"/proc/{unit('MainPID')}/status").splitlines()
    status = dict(line.split(":\t", 1) for line in lines)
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


def test_it_reads_memory_until_a_reload_turns_that_off(upgraded):
    pid = unit("MainPID")
    upgraded.comes_to(1, "thread_states", pool="order-fulfilment-worker", state="timed_waiting")
    write_in_guest(CONFIGURATION, NAMED + "read-memory: false\n")
    run_in_guest("systemctl", "reload", "jvmpulse")
    soon(lambda: not upgraded.series("thread_states") and upgraded.series("heap_used_bytes"))
    assert unit("MainPID") == pid


def test_it_is_removed_and_purged_and_installs_afresh(node, upgraded):
    pid = unit("MainPID")
    run_in_guest("dpkg", "--remove", "jvmpulse")
    assert unit("ActiveState") == "inactive"
    run_in_guest("test", "!", "-e", f"/proc/{pid}", "-a", "-e", CONFIGURATION)
    run_in_guest("dpkg", "--purge", "jvmpulse")
    assert run_in_guest("find", "/etc", "/usr/bin", "/var/lib/systemd", "-name", "*jvmpulse*") == ""
    soon(lambda: node.query('up{exporter="unit"} == 0'))

    install("jvmpulse")
    View(node, "unit", upgraded.jvm).has_reason("hsperfdata", "none")
