import contextlib

import pytest

from image import build_image
from pod import Node


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    return build_image(tmp_path_factory.mktemp("image"))


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Node(tmp_path_factory.mktemp("node"), stack.enter_context)
