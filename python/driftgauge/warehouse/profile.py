"""Finds a dbt project and its target without importing dbt, which takes seconds."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
import yaml
from jinja2.sandbox import SandboxedEnvironment

from driftgauge.errors import UserError


@dataclass(frozen=True)
class Target:
    """One output of a profile, with its Jinja rendered."""

    project_dir: Path
    project_name: str
    name: str
    # May hold passwords, so it stays out of every repr.
    settings: dict[str, Any] = field(repr=False)
    # The `+schema` settings in dbt_project.yml that can apply to driftgauge's models.
    custom_schemas: tuple[str, ...]
    # Where the profile's other targets build: tables found there are not this target's.
    other_schemas: tuple[str, ...]

    @property
    def schema(self) -> str:
        return str(self.settings.get("schema", "main"))

    def resolve(self, path: str) -> Path:
        """dbt reads a relative path from where it was run: here, or else in the project."""
        relative = Path(path).expanduser()
        inside_a_project = Path("dbt_project.yml").exists()
        if relative.exists() and not inside_a_project:
            return relative.absolute()
        return self.project_dir / relative


def find_target(
    project_dir: Path | None = None,
    profiles_dir: Path | None = None,
    profile_name: str | None = None,
    target_name: str | None = None,
) -> Target:
    project_dir = _find_project(project_dir)
    project = _read_yaml(project_dir / "dbt_project.yml")
    profile_name = profile_name or _render(project.get("profile"))
    if not profile_name:
        raise UserError(f"{project_dir / 'dbt_project.yml'} names no profile; pass --profile.")

    profiles_file = _find_profiles(profiles_dir, project_dir)
    profile = _read_yaml(profiles_file).get(profile_name)
    if not isinstance(profile, dict) or not isinstance(profile.get("outputs"), dict):
        raise UserError(f"{profiles_file} has no profile '{profile_name}' with outputs.")

    outputs = profile["outputs"]
    target_name = target_name or str(_render(profile.get("target", "default")))
    if not isinstance(outputs.get(target_name), dict):
        known = ", ".join(map(str, outputs))
        raise UserError(f"Profile '{profile_name}' has no target '{target_name}'; it has: {known}.")

    others = [output for name, output in outputs.items() if name != target_name and isinstance(output, dict)]
    return Target(
        project_dir=project_dir,
        project_name=str(project.get("name", project_dir.name)),
        name=target_name,
        settings=_render(outputs[target_name]),
        custom_schemas=_render_where_possible(list(_custom_schemas(project))),
        other_schemas=_render_where_possible([output.get("schema", "main") for output in others]),
    )


def _find_project(given: Path | None) -> Path:
    candidates = [given] if given else [Path.cwd(), *Path.cwd().parents]
    for folder in candidates:
        if (folder / "dbt_project.yml").is_file():
            return folder.resolve()
    if given:
        raise UserError(f"There is no dbt_project.yml in {given}.")
    raise UserError("No dbt_project.yml here or above; pass --project-dir, or run `driftgauge init` first.")


def _find_profiles(given: Path | None, project_dir: Path) -> Path:
    # dbt does not look in the project, but a profile kept there is the one it read when run from there.
    folders = [given] if given else [project_dir, Path.cwd(), Path.home() / ".dbt"]
    for folder in folders:
        if (folder / "profiles.yml").is_file():
            return folder / "profiles.yml"
    searched = " or ".join(dict.fromkeys(map(str, folders)))
    raise UserError(f"There is no profiles.yml in {searched}; pass its folder as --profiles-dir.")


def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        # The parser's own message quotes the line, which may hold a password.
        mark = getattr(error, "problem_mark", None)
        raise UserError(f"{path} is not valid YAML{f' (line {mark.line + 1})' if mark else ''}.") from None
    if not isinstance(content, dict):
        raise UserError(f"{path} holds no settings.")
    return content


def _custom_schemas(project: dict[str, Any]) -> Iterator[Any]:
    def walk(config: Any) -> Iterator[Any]:
        for key, value in config.items() if isinstance(config, dict) else ():
            if key in ("schema", "+schema"):
                yield value
            elif key != "demo" and not str(key).startswith("+"):
                yield from walk(value)

    models = project.get("models")
    if isinstance(models, dict):
        yield from walk(models.get("driftgauge"))
        yield models.get("+schema")


def _env_var(name: str, default: Any = None) -> Any:
    if name not in os.environ and default is None:
        raise UserError(f"The dbt profile needs the environment variable {name}, which is not set.")
    return os.environ.get(name, default)


def _var(name: str, default: Any = None) -> Any:
    if default is None:
        raise UserError(f"The dbt profile needs var('{name}'), which only dbt can set; use env_var().")
    return default


_JINJA = SandboxedEnvironment(undefined=jinja2.StrictUndefined)
_JINJA.globals.update(env_var=_env_var, var=_var)
# Settings are used as text, so dbt's conversions have nothing to do.
_JINJA.filters.update(dict.fromkeys(("as_bool", "as_native", "as_number", "as_text"), str))


def _render(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _render(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_render(item) for item in value]
    if not isinstance(value, str) or "{" not in value:
        return value
    try:
        return _JINJA.from_string(value).render()
    except jinja2.TemplateError as error:
        raise UserError(f"The dbt profile has Jinja that driftgauge cannot render: {error}.") from None


def _render_where_possible(names: list[Any]) -> tuple[str, ...]:
    """These names are only hints, so one that needs more than the environment is skipped."""
    rendered = []
    for name in filter(None, names):
        try:
            rendered.append(str(_render(name)))
        except UserError:
            continue
    return tuple(rendered)
