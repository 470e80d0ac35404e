"""The launcher's kernels: always on its own interpreter and, on Linux, forked from a warm process.

A forked kernel starts in a fraction of the time and shares the libraries' memory with the others.
"""

import multiprocessing
import sys
from typing import Any

from jupyter_client import LocalProvisioner
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import ServerKernelManager

from evteach.app import forked

# Forking is unsafe on macOS and absent on Windows.
FORKING = sys.platform == "linux"

_LAUNCH = [sys.executable, "-m", "ipykernel_launcher"]
_OPTIONS = ["-f", "{connection_file}", "--HistoryManager.enabled=False", "--ext=ipywidgets"]
_OPTIONS += ["--log-level=CRITICAL"]  # or a kernel reports the interrupt that ends it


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
        # Voila's variables stay behind: no lesson reads them, and their names would import Voila.
        arguments = cmd[len(_LAUNCH) :], options["cwd"]
        child = context.Process(target=forked.run_kernel, args=arguments)
        child.start()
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
