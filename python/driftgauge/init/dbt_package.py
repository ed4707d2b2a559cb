"""Copies the dbt package that came with this Python package into a project."""

import os
import shutil
import tempfile
from pathlib import Path

from driftgauge.errors import UserError

PARTS = ("dbt_project.yml", "macros", "models", "seeds", "tests")
# packages.yml names the first, so that `dbt deps` keeps the package. The second spares users that command.
PLACE = Path("vendor", "driftgauge")
INSTALLED = Path("dbt_packages", "driftgauge")


def bundled_package() -> Path:
    """A wheel carries it inside the Python package; an editable install has it at the checkout's root."""
    python_package = Path(__file__).resolve().parents[1]
    for root in (python_package / "dbt_package", python_package.parents[1]):
        if (root / "dbt_project.yml").is_file():
            return root
    raise UserError("This installation of driftgauge lacks its dbt package; install it again with pip.")


def copy_package(project: Path) -> None:
    """Replaces each copy whole, since a model that an upgrade removed would otherwise still be built."""
    source = bundled_package()
    for target in (project / PLACE, project / INSTALLED):
        target.parent.mkdir(parents=True, exist_ok=True)
        # Outside dbt_packages, where dbt would load a half-written copy.
        with tempfile.TemporaryDirectory(prefix=".driftgauge-", dir=project) as scratch:
            fresh = Path(scratch, "fresh")
            fresh.mkdir()
            for part in (source / name for name in PARTS):
                if part.is_dir():
                    shutil.copytree(part, fresh / part.name, ignore=shutil.ignore_patterns("__pycache__"))
                elif part.is_file():
                    shutil.copyfile(part, fresh / part.name)
            if os.path.lexists(target):
                target.rename(Path(scratch, "stale"))
            fresh.rename(target)
