"""The launcher's kernels: always on its own interpreter and, on Linux, forked from a warm process.

A forked kernel starts in a fraction of the time and shares the libraries' memory with the others.
"""

import asyncio
import logging
import multiprocessing
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from jupyter_client import LocalProvisioner
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import (
    AsyncMappingKernelManager,
    ServerKernelManager,
)
from traitlets.config import Config

from evteach.app import forked

# Forking is unsafe on macOS and absent on Windows.
FORKING = sys.platform == "linux"

# The debugger and the completer would take a tenth of a kernel's time and memory.
_LEAN = "import sys; sys.modules.update(debugpy=None, jedi=None); import ipykernel.kernelapp as k"
_LAUNCH = [sys.executable, "-c", f"{_LEAN}; k.launch_new_instance()"]
_OPTIONS = ["-f", "{connection_file}", "--HistoryManager.enabled=False", "--ext=ipywidgets"]
_OPTIONS += ["--log-level=CRITICAL"]  # or a kernel reports the interrupt that ends it


def manager(folder: Path) -> AsyncMappingKernelManager:
    """Jupyter's manager for these kernels. It keeps its files in `folder`."""
    config = Config()
    config.KernelRestarter.restart_limit = 0  # a new kernel has no panel
    if FORKING:
        config.MappingKernelManager.kernel_manager_class = f"{__name__}.ForkingManager"
        config.KernelManager.transport = "ipc"
    logging.getLogger("traitlets").setLevel(logging.ERROR)
    return _Unwatched(
        config=config,
        root_dir=str(folder),
        connection_dir=str(folder),
        kernel_spec_manager=OwnInterpreter(),
    )


def spares(pages: int, expected: int) -> int:
    """How many kernels to keep ready. A class moves on together, and a forked kernel is small."""
    return max(pages + expected, 4) if FORKING else max(expected, 2)


class _Unwatched(AsyncMappingKernelManager):
    def start_watching_activity(self, kernel_id: str) -> None:
        """Jupyter would read every message a second time, to end idle kernels. Seats do that."""
        kernel: Any = self.get_kernel(kernel_id)
        kernel.last_activity = datetime.now(UTC)


class OwnInterpreter(KernelSpecManager):
    """Knows one kernel, whatever others the user has installed."""

    def find_kernel_specs(self) -> dict[str, str]:
        return {"python3": ""}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        return KernelSpec(argv=_LAUNCH + _OPTIONS, display_name="evteach", language="python")


class ForkingManager(ServerKernelManager):
    """Starts its kernel by forking."""

    async def _async_pre_start_kernel(self, **options: Any) -> Any:
        self.provisioner = self.provisioner or _Fork(
            kernel_id=options["kernel_id"], kernel_spec=self.kernel_spec, parent=self
        )
        return await super()._async_pre_start_kernel(**options)


class _Fork(LocalProvisioner):
    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["evteach.app.warm"])
        arguments = cmd[len(_LAUNCH) :]
        child = context.Process(target=forked.run_kernel, args=[arguments])
        await asyncio.to_thread(child.start)  # the first waits for the libraries to load
        self.process, self.pid, self.pgid = _AsPopen(child), child.pid, child.pid  # type: ignore[assignment]
        return self.connection_info


class _AsPopen:
    """A multiprocessing child with the methods by which Jupyter watches a subprocess."""

    stdin = stdout = stderr = None

    def __init__(self, child: Any) -> None:
        self._child = child
        self.kill, self.terminate = child.kill, child.terminate

    def poll(self) -> int | None:
        return self._child.exitcode

    def wait(self) -> int | None:
        self._child.join()
        return self.poll()

    def send_signal(self, number: int) -> None:
        """Reached only if the child has no process group: it has ended, or has barely begun."""
        self.kill()
