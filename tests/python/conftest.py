import pytest

import warpgauge


@pytest.fixture(autouse=True)
def emulator() -> None:
    if warpgauge.BACKEND != "host":
        pytest.skip("these tests need the emulator; examples/python/check_gpu.py is for a GPU")
