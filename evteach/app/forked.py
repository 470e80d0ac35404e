"""What a forked kernel does as it starts."""

import multiprocessing
import os
import threading

MEMORY_LIMIT = 2 * 2**30
"""Bytes that one student's kernel may allocate."""


def run_kernel(arguments: list[str], folder: str) -> None:
    """Become an IPython kernel with a memory limit, which ends if the launcher does."""
    import resource

    from ipykernel.kernelapp import IPKernelApp

    os.setsid()
    os.chdir(folder)
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    if ceiling == resource.RLIM_INFINITY or ceiling > MEMORY_LIMIT:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    threading.Thread(target=_end_with_launcher, daemon=True).start()
    IPKernelApp.launch_instance(arguments, parent_handle=os.getppid())


def _end_with_launcher() -> None:
    if launcher := multiprocessing.parent_process():
        launcher.join()
        os._exit(0)
