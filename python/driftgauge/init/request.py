"""What the user asked for, and the settings that come of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Source:
    """One input: its flag without the dashes, its path, and its file settings."""

    flag: str
    path: str
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    """The flags. Whatever is unset is inferred."""

    log: Source
    reference: Source
    labels: Source | None = None
    timestamp: str | None = None
    timestamp_format: str | None = None
    window: str | None = None
    timezone: str | None = None
    task: str | None = None
    score: str | None = None
    scores: Mapping[str, str] = field(default_factory=dict)
    classes: Sequence[str] = ()
    prediction: str | None = None
    label: str | None = None
    positive: str | None = None
    id: str | None = None
    known_at: str | None = None
    numeric: Sequence[str] = ()
    categorical: Sequence[str] = ()
    segments: Sequence[str] = ()
    ignore: Sequence[str] = ()


@dataclass(frozen=True)
class Setting:
    key: str
    value: object
    reason: str


@dataclass
class Choices:
    settings: list[Setting] = field(default_factory=list)
    # Why a feature is of its kind, where its type does not say.
    remarks: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def set(self, key: str, value: object, reason: str) -> None:
        self.settings.append(Setting(key, value, reason))
