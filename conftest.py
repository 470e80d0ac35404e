import matplotlib as mpl
import pytest

mpl.use("agg")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """Start notebooks' kernels without progress bars, which would appear only on a slow machine."""
    with pytest.MonkeyPatch.context() as patch:
        if item.path.suffix == ".ipynb":
            patch.setenv("TQDM_DISABLE", "1")
        return (yield)
