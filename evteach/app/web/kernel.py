"""A page's kernel, from the server's side. `evteach.panel.served` is the other side."""

import ast
import asyncio
import logging
import os
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from queue import Empty
from typing import Any

import psutil
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_core.utils import ensure_async

from evteach.app.web.notebook import Notebook

Message = dict[str, Any]
Outputs = dict[int, list[Message]]
"""What each cell showed, by the cell's number: the content of Jupyter's messages."""

ID = r"evteach-[\w-]+"
ENVIRONMENT = {
    "JUPYTER_WIDGETS_ECHO": "0",  # echoes serve only a kernel with several pages
    "OMP_NUM_THREADS": "1",  # each kernel keeps to one core
    "OPENBLAS_NUM_THREADS": "1",
    "EVTEACH_THREADS": "2",  # but the bootstrap of a large table takes two
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # or the debugger, which is not used, prints a warning
}

_SERVED = "__import__('importlib').import_module('evteach.panel.served')"
_FROM_PAGES = ("comm_open", "comm_msg", "comm_close", "comm_info_request", "kernel_info_request")
_WIDGET = "application/vnd.jupyter.widget-view+json"
_SHOWN = ("execute_result", "display_data", "stream", "error")


class Kernel:
    """A kernel of Jupyter's `manager`. It shares results with the others in the folder `shelf`.

    A `humble` one gives way to all others.
    """

    def __init__(self, manager: Any, shelf: Path, *, humble: bool = False) -> None:
        self.id = f"evteach{str(uuid.uuid4())[8:]}"
        self._manager, self._shelf, self._humble = manager, shelf, humble
        self._client: AsyncKernelClient | None = None
        self._launch: asyncio.Future[Any] | None = None
        self._process: Any = None
        self._died = False

    async def start(self) -> None:
        """Start, and load the libraries."""
        options = {"kernel_name": "python3", "path": "", "env": {**os.environ, **ENVIRONMENT}}
        self._launch = asyncio.ensure_future(
            self._manager.start_kernel(kernel_id=self.id, **options)
        )
        await asyncio.shield(self._launch)
        process = self._manager.get_kernel(self.id)
        await asyncio.shield(asyncio.wrap_future(process.ready))
        # A kernel that Jupyter restarts has no panel, so it is as good as dead.
        process.add_restart_callback(lambda: setattr(self, "_died", True))
        self._process = process
        if self._humble:
            lowest = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)
            psutil.Process(process.provisioner.pid).nice(lowest)
        self._client = client = AsyncKernelClient(parent=process)
        client.load_connection_info(process.get_connection_info())
        client.start_channels(stdin=False, hb=False, control=False)
        while True:  # what the kernel publishes is lost until our subscription has reached it
            await client.kernel_info(reply=True)
            with suppress(Empty):
                await client.get_iopub_msg(timeout=0.1)
                break
        await self._run(_SERVED)

    async def is_dead(self) -> bool:
        """Whether it has started, and then ended in any way."""
        if not self._process:
            return False
        gone = self._died or self.id not in self._manager
        return gone or not await ensure_async(self._process.is_alive())

    async def open(self, notebook: Notebook, link: Mapping[str, str]) -> Outputs:
        """Run the notebook, up to any error, and take its panels where the link says."""
        folder = str(notebook.path.parent)
        cells = {f"{notebook.path.name}, cell {n}": code for n, code in notebook.code.items()}
        await self._call("begin", folder, cells, str(self._shelf), notebook.edition, self._humble)
        outputs: Outputs = {}
        for number, code in notebook.code.items():
            outputs[number] = []
            if _fault(await self._run(code, outputs[number])):
                told = await self._call("failure")
                logging.getLogger(__name__).error("%s: %s", notebook.path.name, told)
                outputs[number] = [each for each in outputs[number] if "ename" not in each]
                outputs[number].append({"failure": told})
                break
        shown = [view(each) for cell in outputs.values() for each in cell]
        await self._call("arrive", [model for model in shown if model], dict(link))
        return outputs

    async def stills(self) -> tuple[dict[str, str], bool]:
        """The HTML of each widget that was shown, and whether the work behind it is finished."""
        await self._run(f"await {_SERVED}.settle()")
        return await self._call("stills")

    async def prepare_clicks(self) -> None:
        """Put on the shelf what the first clicks in the open notebook lead to."""
        await self._call("prepare_clicks")

    def tell(self, message: Message) -> None:
        """Pass on a page's message, if it is one that widgets need. A page may run no code."""
        if self._client and message["header"]["msg_type"] in _FROM_PAGES:
            self._client.shell_channel.send(message)

    async def listen(self, heard: Callable[[Message], None]) -> None:
        """Pass on all that the kernel says, until cancelled."""

        async def relay(name: str) -> None:
            channel = getattr(self._client, f"{name}_channel")
            while True:
                heard(await channel.get_msg() | {"channel": name})

        await asyncio.gather(relay("shell"), relay("iopub"))

    def keep_awake(self) -> None:
        """Count as in use, for a server that ends idle kernels, as Binder's does."""
        if self._process:
            self._manager.last_kernel_activity = self._process.last_activity = datetime.now(UTC)

    async def end(self) -> None:
        """Kill it. It holds nothing to save."""
        if self._client:
            self._client.shell_channel.stop()
            self._client.iopub_channel.stop()
            self._client = None
        if self._launch:
            await asyncio.wait([self._launch])
        if self.id in self._manager:
            await ensure_async(self._manager.shutdown_kernel(self.id, now=True))

    async def _call(self, name: str, *arguments: Any) -> Any:
        """What a function of `served` returns. Its arguments and its answer are plain values."""
        reply = await self._run("", answer=f"repr({_SERVED}.{name}(*{arguments!r}))")
        answer = reply["user_expressions"]["answer"]
        if fault := _fault(answer):
            raise RuntimeError(fault)
        return ast.literal_eval(ast.literal_eval(answer["data"]["text/plain"]))

    async def _run(self, code: str, shown: list[Message] | None = None, **asked: str) -> Message:
        def keep(message: Message) -> None:
            if shown is not None and message["msg_type"] in _SHOWN:
                shown.append(message["content"])

        assert self._client
        options: dict[str, Any] = {"silent": shown is None, "store_history": False}
        reply = await self._client.execute_interactive(
            code, user_expressions=asked, output_hook=keep, stop_on_error=False, **options
        )
        return reply["content"]


def view(output: Message) -> str | None:
    """The id of the widget that an output shows, if it shows one."""
    return output.get("data", {}).get(_WIDGET, {}).get("model_id")


def _fault(reply: Message) -> str:
    return f"{reply['ename']}: {reply['evalue']}" if "ename" in reply else ""
