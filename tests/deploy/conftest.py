import contextlib

import pytest

from cluster import start_cluster
from image import dist, load_image
from pod import Node
from tools import ARCHITECTURE


def pytest_itemcollected(item):
    """The first test of a fixture also waits for it to start, and a busy machine draws that out."""
    if not item.get_closest_marker("timeout"):
        item.add_marker(pytest.mark.timeout(600))


@pytest.fixture(scope="session")
def release():
    return dist()


@pytest.fixture(scope="session")
def image(release, tmp_path_factory):
    return load_image(tmp_path_factory.mktemp("image"), architecture=ARCHITECTURE, release=release)


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Node(tmp_path_factory.mktemp("node"), stack.enter_context)
