import os
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(scope="session")
def data():
    """The folder of other people's files."""
    if "ARCHIPEL_TEST_DATA" not in os.environ:
        pytest.skip("ARCHIPEL_TEST_DATA is not set")
    return Path(os.environ["ARCHIPEL_TEST_DATA"])
