"""The base class of the embedded servers: a folder, a fixed port and a supervised process."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path

from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.folders import explaining_errors, locked
from t3hex_cli.launcher.ports import free_port, why_unusable
from t3hex_runtime.errors import StartError


class EmbeddedServer(ABC):
    name: str

    def __init__(self, folder: Path, *, say: Callable[[str], None]) -> None:
        self.folder = folder.resolve()
        self.port = free_port()
        self._say = say
        self._child: Child | None = None
        self._held = AsyncExitStack()

    @property
    @abstractmethod
    def url(self) -> str:
        """The server's URL, with its password. It stays the same across restarts."""

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    async def start(self) -> None:
        async with AsyncExitStack() as held:
            held.enter_context(locked(self.folder, self.name))
            with explaining_errors(self.folder):
                self._child = await self._set_up(held)
            if reason := why_unusable(self.port):
                raise StartError(
                    f"{self.name}'s port, {self.port}, {reason}. Start t3hex again for a new one."
                )
            await self._child.start(self._ready)
            self._held = held.pop_all()

    async def stop(self) -> None:
        async with self._held:
            if self._child:
                await self._child.stop()

    async def kill(self) -> None:
        async with self._held:
            if self._child:
                await self._child.kill()

    @abstractmethod
    async def _set_up(self, held: AsyncExitStack) -> Child:
        """Prepares the folder. Anything pushed on `held` is released when the server has ended."""

    @abstractmethod
    async def _ready(self) -> bool: ...
