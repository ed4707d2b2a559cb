"""JSON Lines, or one JSON array of records."""

import re
import shutil
from pathlib import Path

import duckdb

from driftgauge.errors import UserError
from driftgauge.files.options import Options
from driftgauge.files.sql import cause, file_list, literal
from driftgauge.files.text import TextTable, open_text


def read_json_lines(
    connection: duckdb.DuckDBPyConnection, file: Path, options: Options, scratch: Path
) -> TextTable | None:
    records = scratch / "records.json"
    with open_text(file, options.encoding) as text, records.open("w", encoding="utf-8", newline="") as copy:
        shutil.copyfileobj(text, copy)
    objects = f"read_json_objects({file_list([records])}, format = 'auto', hive_partitioning = false)"

    # Every record is looked at, because a key may first appear on the last line.
    shapes = connection.execute(f"select distinct json_type(json), json_keys(json) from {objects}").fetchall()
    if any(json_type != "OBJECT" for json_type, _ in shapes):
        raise UserError(f"{file}: each record must be a JSON object with a key for each column.")
    header = sorted({key for _, keys in shapes for key in keys})
    if not header:
        return None
    pointers = ", ".join(literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in header)
    columns = ", ".join(f"cells[{position + 1}] as c{position}" for position in range(len(header)))
    cells = f"select json_extract_string(json, [{pointers}]) as cells from {objects} where json != '{{}}'"
    return TextTable(header, f"(select {columns} from ({cells}))")


def explain_failure(error: Exception) -> str:
    detail = re.sub(r' in file ".*?"', "", cause(error)).split(". Try")[0]
    return f"{detail}; each line must be one JSON object."
