"""The settings that may stand beside `path`."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, fields

from driftgauge.errors import UserError


@dataclass(frozen=True)
class Options:
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8"
    skip: int | None = None


def read_options(path: str, settings: Mapping[str, object]) -> Options:
    given = {key: str(value) for key, value in settings.items() if value is not None}
    # timestamp_format is applied after reading, so changing it must not parse every file again.
    known = [field.name for field in fields(Options)] + ["timestamp_format"]
    for key in given.keys() - known:
        raise UserError(f"{path}: `{key}` is not a file setting; there are {', '.join(known)}.")

    delimiter = given.get("delimiter")
    if delimiter in ("\\t", "tab"):
        delimiter = "\t"
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise UserError(f"{path}: `delimiter` must be one character, or tab, not {delimiter!r}.")

    decimal = given.get("decimal")
    if decimal not in (None, ".", ","):
        raise UserError(f'{path}: `decimal` must be "." or ",", not {decimal!r}.')

    skip = given.get("skip")
    if skip is not None and not skip.isdecimal():
        raise UserError(f"{path}: `skip` must be the number of lines above the header, not {skip!r}.")

    encoding = given.get("encoding", "utf-8")
    try:
        "a".encode(encoding)
    except LookupError:
        raise UserError(f"{path}: `encoding` {encoding!r} is unknown; try cp1252 or utf-16.") from None

    return Options(delimiter, decimal, codecs.lookup(encoding).name, None if skip is None else int(skip))
