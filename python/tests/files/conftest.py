import duckdb
import pytest

from driftgauge.files import open_files


@pytest.fixture
def connection():
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as opened:
        yield opened


@pytest.fixture
def read(tmp_path, connection):
    """Writes the files into one folder, opens it, and returns the values by column."""

    def read(files, wanted, path="logs", **options):
        for name, content in ({"log.csv": files} if isinstance(files, str | bytes) else files).items():
            file = tmp_path / "logs" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        relation = open_files(connection, str(tmp_path / path), options, wanted, tmp_path / "cache")
        with duckdb.connect() as other:
            return other.sql(f"select * from {relation}").to_arrow_table().to_pydict()

    return read
