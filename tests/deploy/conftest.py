import os

import pytest

from image import build_image


@pytest.fixture(scope="session")
def as_root():
    if os.geteuid() != 0:
        pytest.skip("images, namespaces and cgroups need root")


@pytest.fixture(scope="session")
def image(as_root, tmp_path_factory):
    return build_image(tmp_path_factory.mktemp("image"))
