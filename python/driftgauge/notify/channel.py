"""What a way of delivering messages must do, and how it fails."""

import os
from collections.abc import Collection
from typing import Protocol

from driftgauge.errors import UserError
from driftgauge.notify.message import Message


class Refused(Exception):
    """The server turned this message down. The text is ours: a server's reply may echo a secret."""


class Unreachable(Refused):
    """No message can get through just now, so the others need not wait for their own timeouts."""


class Channel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def severities(self) -> Collection[str]: ...

    def send(self, message: Message, timeout_seconds: float) -> None: ...


def setting(name: str) -> str:
    # A secret read from a file often ends in a newline.
    return os.environ.get(name, "").strip()


def severities_from(name: str) -> tuple[str, ...]:
    lowest = setting(name).lower() or "ticket"
    if lowest not in ("page", "ticket"):
        raise UserError(f"{name} must be page or ticket.")
    return ("page",) if lowest == "page" else ("page", "ticket")
