import contextlib
import dataclasses
import re
import shlex

import pytest

import guest
from disk import make_disk
from jvm import Jvm, jvm_of_pod, jvm_of_unit
from kit import HERE, REGISTRY
from node import Node
from tools import ROOT

pytest.register_assert_rewrite("cgroup_checks", "code_checks")


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.timeout(5400))  # the first test builds the images and boots the node


def pytest_terminal_summary(terminalreporter):
    for report in terminalreporter.getreports("passed"):
        for name, figure in report.user_properties:
            terminalreporter.write_line(f"{name}: {figure}")


@pytest.fixture(scope="session")
def node():
    with contextlib.ExitStack() as stack:
        if not guest.is_running():
            make_disk()
            stack.enter_context(guest.booted())
        yield Node()


@pytest.fixture(scope="session")
def chart(node):
    """The DaemonSet, installed by the command that the README gives."""
    [command] = re.findall(r"^ +(helm install .*)$", (ROOT / "README.md").read_text(), re.MULTILINE)
    if "jvmpulse" not in node.client("helm", "list", "--short", "-n", "jvmpulse"):
        node.client(*shlex.split(command.replace("REGISTRY", REGISTRY)))


@dataclasses.dataclass
class Jvms:
    plain: Jvm
    with_sidecar: Jvm
    privileged: Jvm
    of_node: Jvm


@pytest.fixture(scope="session")
def started(node, chart):
    node.apply((HERE / "workloads.yaml").read_text())
    node.add_sidecar_release("cart", "strict",
                             {"app": {"resources": {"limits": {"cpu": "300m", "memory": "128Mi"}}}})


@pytest.fixture(scope="module")
def jvms(node, started):
    """Looked up for each module, since one may have had them restarted."""
    return Jvms(of_node=jvm_of_unit("billing"), plain=jvm_of_pod(node, "sales", "deployment/shop"),
                with_sidecar=jvm_of_pod(node, "strict", "deployment/cart"),
                privileged=jvm_of_pod(node, "free", "deployment/agent"))
