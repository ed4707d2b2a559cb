"""`report`, `check` and `notify` say the same of a Spark target as of a DuckDB one."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from driftgauge import cli


def run(project, *arguments):
    return cli.run([*map(str, arguments), "--project-dir", str(project.folder)])


@pytest.fixture
def posts(monkeypatch):
    """What a webhook on this machine has received."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.delenv("DRIFTGAUGE_SMTP_HOST", raising=False)
        monkeypatch.setenv("DRIFTGAUGE_WEBHOOK_URL", f"http://127.0.0.1:{server.server_port}/hook")
        yield received
        server.shutdown()


def test_check(clean, on_duckdb, capsys):
    assert run(on_duckdb, "check") == 1
    expected = capsys.readouterr().out
    assert run(clean, "check") == 1
    assert capsys.readouterr().out == expected


def test_report(clean, on_duckdb, tmp_path):
    for name, project in [("spark", clean), ("duckdb", on_duckdb)]:
        assert run(project, "report", "--output", tmp_path / f"{name}.html") == 0
    assert (tmp_path / "spark.html").stat().st_size == pytest.approx(
        (tmp_path / "duckdb.html").stat().st_size, abs=1000
    )


def test_notify_announces_each_incident_once(clean, on_duckdb, posts):
    assert run(on_duckdb, "notify") == 0
    expected = posts.copy()
    posts.clear()
    assert [run(clean, "notify"), run(clean, "notify")] == [0, 0]
    assert expected
    assert posts == expected
