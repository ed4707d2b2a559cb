"""Assembles the one HTML file. Verdicts and gates are plain HTML, so they show where scripts do not run."""

import base64
import gzip
import hashlib
import json
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from driftgauge import __version__
from driftgauge.findings import Gate, Monitor
from driftgauge.terminal import counted

ASSETS = files("driftgauge.report") / "assets"
# Joined in this order into one script, since a page that is a single file cannot import modules.
SCRIPTS = (
    "format",
    "dom",
    "data",
    "state",
    "charts",
    "toolbar",
    "incidents",
    "histogram",
    "features",
    "predictions",
    "performance",
    "quality",
    "embeddings",
    "service",
    "main",
)


def render(project: str, monitors: list[Monitor], gates: list[Gate], payload: dict[str, Any]) -> bytes:
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in SCRIPTS)])
    library, library_hash = _chart_library()
    data = json.dumps(payload, separators=(",", ":"), default=datetime.isoformat, allow_nan=False)
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(counted=counted, prose=_prose)
    page = environment.from_string(_asset("page.html")).render(
        project=project,
        monitors=monitors,
        gates=gates,
        written_at=datetime.now(UTC),
        version=__version__,
        style=_asset("style.css"),
        script=script,
        script_hashes=[_hash(script.encode()), library_hash],
        library=library,
        payload=_packed(data.encode()),
    )
    return page.encode()


def _prose(text: str) -> Markup:
    """The tables put names and values in backticks. A stray one, from a value, leaves the text as it is."""
    pieces = [text] if text.count("`") % 2 else text.split("`")
    return Markup().join(Markup("<code>{}</code>").format(p) if n % 2 else p for n, p in enumerate(pieces))


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


@cache
def _chart_library() -> tuple[str, str]:
    """Plotly.js, as its makers ship it in the `plotly` package."""
    source = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return _packed(source), _hash(source)


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()


def _hash(script: bytes) -> str:
    return base64.b64encode(hashlib.sha256(script).digest()).decode()
