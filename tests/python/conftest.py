"""The array libraries to test with, and a report in the Test Anything Protocol."""

import importlib
import os
from dataclasses import dataclass

import numpy as np
import pytest

import crossfft

# Or JAX would take three quarters of the GPU from the others.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"


@dataclass
class Place:
    """A library, and a device of its."""

    library: str
    is_gpu: bool = False

    def __post_init__(self):
        self.module = importlib.import_module(self.library)

    def put(self, values):
        if self.library == "torch":
            return self.module.tensor(values.copy(), device="cuda" if self.is_gpu else "cpu")
        if self.library == "jax":
            self.module.config.update("jax_enable_x64", True)
            device = self.module.devices("gpu" if self.is_gpu else "cpu")[0]
            return self.module.device_put(values, device)
        return self.module.array(values)

    def get(self, x):
        """Also checks that the array is here."""
        here = self.put(np.zeros(1))
        assert type(x) is type(here)
        assert getattr(x, "device", None) == getattr(here, "device", None)
        if self.library == "cupy":
            return x.get()
        return x.numpy(force=True) if self.library == "torch" else np.asarray(x)


def find_place(name):
    library, _, device = name.partition("-")
    pytest.importorskip(library)
    return Place(library, is_gpu=device == "gpu" or library == "cupy")


def gpu(name):
    return pytest.param(name, marks=pytest.mark.gpu)


@pytest.fixture(params=["numpy", "torch", "jax", gpu("cupy"), gpu("torch-gpu"), gpu("jax-gpu")])
def place(request):
    return find_place(request.param)


@pytest.fixture(params=["torch", gpu("torch-gpu")])
def torch_place(request):
    return find_place(request.param)


@pytest.fixture(params=["jax", gpu("jax-gpu")])
def jax_place(request):
    return find_place(request.param)


@pytest.fixture(params=[gpu("cupy"), gpu("torch-gpu")])
def stream_place(request):
    return find_place(request.param)


@pytest.fixture(params=["cpu", gpu("gpu")])
def policy(request):
    return request.param


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not crossfft.info().gpus:
        pytest.skip(crossfft.info().no_gpu_reason)


class Tap:
    count = 0

    def pytest_runtest_logreport(self, report):
        if report.passed and report.when != "call":
            return
        self.count += 1
        skip = f" # SKIP {report.longrepr[2]}" if report.skipped else ""
        print(f"{'not ' * report.failed}ok {self.count} {report.nodeid}{skip}", flush=True)
        if report.failed:
            print("#", report.longreprtext.replace("\n", "\n# "))

    def pytest_collectreport(self, report):
        if report.failed:
            print("Bail out!", report.longreprtext.replace("\n", "\n# "))

    def pytest_sessionfinish(self):
        print(f"1..{self.count}")


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs a GPU")
    config.addinivalue_line("filterwarnings", "error::UserWarning:crossfft")
    if not config.pluginmanager.has_plugin("terminal"):
        config.pluginmanager.register(Tap())
