import os

import pytest

# Tests run side by side, so each keeps to one core. Both are read as the libraries load.
os.environ.update(OPENBLAS_NUM_THREADS="1", MPLBACKEND="agg")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """Start notebooks' kernels without progress bars, which would appear only on a slow machine."""
    with pytest.MonkeyPatch.context() as patch:
        if item.path.suffix == ".ipynb":
            patch.setenv("TQDM_DISABLE", "1")
            patch.delenv("MPLBACKEND")  # a kernel has its own
        return (yield)
