"""What a forked kernel does as it starts."""

import os
import threading

MEMORY_LIMIT = 2 * 2**30
"""Bytes that one student's kernel may allocate."""


def run_kernel(arguments: list[str]) -> None:
    """Become an IPython kernel with a memory limit, which ends if the launcher does."""
    import resource

    from ipykernel.kernelapp import IPKernelApp

    from evteach.workers import end_with_parent

    os.setpgid(0, 0)  # and no new session: Linux gives each an equal share, whatever its priority
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    if ceiling == resource.RLIM_INFINITY or ceiling > MEMORY_LIMIT:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    threading.Thread(target=end_with_parent, daemon=True).start()
    IPKernelApp.launch_instance(arguments, parent_handle=os.getppid())
