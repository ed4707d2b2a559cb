"""`driftgauge notify` against mail and web servers that run on this machine."""

import email
import email.policy
import json
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from driftgauge.notify import NEWS_PER_MESSAGE
from driftgauge.notify.message import Message, Section
from driftgauge.notify.webhook import webhook_from_environment

SECRET = "hunter2"
HOST = "127.0.0.1"


class Hook(ThreadingHTTPServer):
    def __init__(self):
        super().__init__((HOST, 0), self.Handler)
        self.status, self.payloads = 200, []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.server.status == 200:
                self.server.payloads.append(payload)
            self.send_response(self.server.status, f"About {self.path}")
            self.send_header("Location", self.path)
            self.end_headers()

        def log_message(self, *_):
            pass

    def headings(self):
        """Those of the incidents, since the last call."""
        payloads, self.payloads = self.payloads, []
        blocks = [block for payload in payloads for block in payload["blocks"][1:]]
        return sorted(block["text"]["text"] for block in blocks if block["type"] == "header")


class Inbox:
    def __init__(self):
        self.reply, self.mails, self.recipients = "250 OK", [], []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.reply.startswith("250"):
            self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            self.recipients = envelope.rcpt_tos
        return self.reply


@pytest.fixture
def hook(monkeypatch):
    with Hook() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("DRIFTGAUGE_WEBHOOK_URL", f"http://{HOST}:{server.server_port}/{SECRET}")
        yield server
        server.shutdown()


@pytest.fixture
def start_mail(monkeypatch):
    controllers = []

    def start(security="none", **options):
        with socket.create_server((HOST, 0)) as probe:
            port = probe.getsockname()[1]
        controllers.append(Controller(Inbox(), HOST, port, **options))
        controllers[-1].start()
        monkeypatch.setenv("DRIFTGAUGE_SMTP_HOST", HOST)
        monkeypatch.setenv("DRIFTGAUGE_SMTP_PORT", str(port))
        monkeypatch.setenv("DRIFTGAUGE_SMTP_SECURITY", security)
        monkeypatch.setenv("DRIFTGAUGE_MAIL_FROM", "Monitor <monitor@example.com>")
        monkeypatch.setenv("DRIFTGAUGE_MAIL_TO", 'ana@example.com, "Bo, on call" <bo@example.com>')
        return controllers[-1].handler

    yield start
    for controller in controllers:
        controller.stop()


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(HOST).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return context


@pytest.fixture
def silent_port():
    """Takes connections and never answers."""
    with socket.create_server((HOST, 0)) as server:
        yield server.getsockname()[1]


def assert_failed(outcome, reason):
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert reason in outcome.err
    assert SECRET not in outcome.out + outcome.err


OPEN_ON_DAY_9 = ["Opened (page): unseen_categories on plan", "Opened (ticket): feature_drift on spend"]


def test_each_incident_is_told_once_as_it_opens_and_resolves(deployment, hook):
    assert deployment.at("day 9").run("notify").status == 0
    assert deployment.rows("from driftgauge__incidents where rule = 'null_rate'"), "history that is not sent"
    assert hook.headings() == OPEN_ON_DAY_9
    assert deployment.run("notify").out == "webhook: nothing new.\n"

    deployment.at("day 14").run("notify")
    assert hook.headings() == [
        "Opened and resolved (ticket): latency",
        "Resolved (page): unseen_categories on plan",
    ]
    recorded = deployment.rows("from driftgauge_store__notifications")
    deployment.run("notify")
    assert hook.headings() == []
    assert deployment.rows("from driftgauge_store__notifications") == recorded
    assert SECRET not in str(recorded)


def test_a_changed_threshold_resends_nothing(deployment, hook):
    drift = "select incident_id from driftgauge__incidents where rule = 'feature_drift'"
    before = deployment.at("day 14").rows(drift)
    deployment.run("notify")
    assert hook.headings() == ["Opened (ticket): feature_drift on spend"]
    assert deployment.at("higher threshold").rows(drift) not in (before, [])
    assert deployment.run("notify").out == "webhook: nothing new.\n"


@pytest.mark.parametrize("status", [500, 302])
def test_a_refused_message_is_told_later_even_if_its_incident_has_resolved(deployment, hook, status):
    hook.status = status
    assert_failed(deployment.at("day 9").run("notify"), f"HTTP {status}")
    assert_failed(deployment.at("day 14").run("notify"), f"HTTP {status}")
    assert deployment.rows("from driftgauge_store__notifications where status = 'sent'") == []
    hook.status = 200
    assert deployment.run("notify").status == 0
    assert hook.headings() == [
        "Opened (ticket): feature_drift on spend",
        "Opened and resolved (page): unseen_categories on plan",
        "Opened and resolved (ticket): latency",
    ]


def test_one_channels_failure_neither_stops_nor_repeats_the_other(deployment, hook, start_mail):
    inbox = start_mail()
    inbox.reply = f"451 Try later, {SECRET}"
    assert_failed(deployment.at("day 9").run("notify"), "SMTP 451")
    assert hook.headings() == OPEN_ON_DAY_9
    inbox.reply = "250 OK"
    assert deployment.run("notify").status == 0
    assert (len(inbox.mails), hook.headings()) == (1, [])


def test_timeouts_are_retried(deployment, hook, start_mail, silent_port, monkeypatch):
    inbox = start_mail()
    with monkeypatch.context() as silence:
        silence.setenv("DRIFTGAUGE_SMTP_PORT", str(silent_port))
        silence.setenv("DRIFTGAUGE_WEBHOOK_URL", f"http://{HOST}:{silent_port}/{SECRET}")
        outcome = deployment.at("day 9").run("notify", "--timeout", "0.1")
    assert_failed(outcome, "mail: no answer within 0.1 s; 1 message not sent by webhook: no answer")
    deployment.run("notify")
    assert (len(inbox.mails), hook.headings()) == (1, OPEN_ON_DAY_9)


def test_a_refused_connection_does_not_show_the_address(deployment, monkeypatch):
    with socket.socket() as not_listening:
        not_listening.bind((HOST, 0))
        monkeypatch.setenv(
            "DRIFTGAUGE_WEBHOOK_URL", f"http://{HOST}:{not_listening.getsockname()[1]}/{SECRET}"
        )
        assert_failed(deployment.at("day 9").run("notify"), "could not talk to the server")


def test_a_message_is_complete_and_a_logged_value_stays_text(deployment, hook, start_mail):
    inbox = start_mail()
    deployment.at("day 9").run("notify", "--report-url", "https://example.com/report.html")
    [incident] = deployment.rows("from driftgauge__incidents where rule = 'unseen_categories'")
    [mail], [payload] = inbox.mails, hook.payloads

    assert inbox.recipients == ["ana@example.com", "bo@example.com"]
    assert (
        mail["Subject"].strip()
        == "[driftgauge] churn: 1 page opened, 1 ticket opened. Verdict: Fix the pipeline"
    )
    text, html = (mail.get_body([kind]).get_content() for kind in ("plain", "html"))
    for wanted in ("a pipeline bug", "9 Mar 2026 to 10 Mar 2026", "Measured 0.05", incident["action"]):
        assert wanted in text
    assert f"report.html#incident={incident['incident_id']}" in text
    assert "</script>\\n<!channel>" in text
    assert "&lt;script&gt;" in html and "<script" not in html

    assert "&lt;!channel&gt;" in payload["text"] and "<!channel>" not in json.dumps(payload)
    assert payload["mrkdwn"] is False
    assert {block["text"]["type"] for block in payload["blocks"] if "text" in block} == {"plain_text"}


def test_the_largest_message_fits_slacks_limits(hook):
    section = Section("<" * 200, ["&" * 4000], "https://example.com")
    webhook_from_environment().send(Message("Subject", [section] * (NEWS_PER_MESSAGE + 1)), 5)
    [payload] = hook.payloads
    header, body = (block["text"]["text"] for block in payload["blocks"][:2])
    assert len(payload["blocks"]) <= 50 and len(header) <= 150 and len(body) <= 3000
    assert header.endswith("&lt;…") and body.endswith("&amp;…")


def test_a_channel_can_take_pages_alone(deployment, hook, monkeypatch):
    monkeypatch.setenv("DRIFTGAUGE_WEBHOOK_SEVERITY", "page")
    deployment.at("day 9").run("notify")
    assert hook.headings() == OPEN_ON_DAY_9[:1]


def test_a_dry_run_sends_and_records_nothing(deployment, hook):
    outcome = deployment.at("day 9").run("notify", "--dry-run")
    assert all(heading in outcome.out for heading in OPEN_ON_DAY_9)
    assert hook.payloads == deployment.rows("from driftgauge_store__notifications") == []


def test_signing_in_over_starttls(deployment, start_mail, certificate, monkeypatch):
    def check_password(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == SECRET.encode(), handled=False)

    inbox = start_mail("starttls", tls_context=certificate, auth_required=True, authenticator=check_password)
    monkeypatch.setenv("DRIFTGAUGE_SMTP_USER", "monitor")
    monkeypatch.setenv("DRIFTGAUGE_SMTP_PASSWORD", f"not {SECRET}")
    assert_failed(deployment.at("day 9").run("notify"), "refused the user or password")
    monkeypatch.setenv("DRIFTGAUGE_SMTP_PASSWORD", SECRET)
    assert (deployment.run("notify").status, len(inbox.mails)) == (0, 1)


def test_tls_needs_a_trusted_certificate(deployment, start_mail, certificate, monkeypatch):
    inbox = start_mail("tls", ssl_context=certificate)
    with monkeypatch.context() as distrust:
        distrust.delenv("SSL_CERT_FILE")
        assert_failed(deployment.at("day 9").run("notify"), "certificate is not trusted")
    assert (deployment.run("notify").status, len(inbox.mails)) == (0, 1)


def test_mail_never_falls_back_to_clear_text(deployment, start_mail):
    inbox = start_mail("starttls")
    assert_failed(deployment.at("day 9").run("notify"), "DRIFTGAUGE_SMTP_SECURITY")
    assert inbox.mails == []


def test_one_bad_recipient_does_not_repeat_the_mail_to_the_rest(deployment, start_mail, monkeypatch):
    inbox = start_mail()
    monkeypatch.setenv("DRIFTGAUGE_MAIL_TO", "ana@example.com, nobody@example.com")
    assert "refused nobody@example.com" in deployment.at("day 9").run("notify").err
    deployment.run("notify")
    assert len(inbox.mails) == 1


MAIL = {"SMTP_HOST": HOST, "MAIL_FROM": "a@example.com", "MAIL_TO": "b@example.com"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "No channel is set up"),
        ({"WEBHOOK_URL": SECRET}, "must start with https://"),
        ({"SMTP_HOST": HOST}, "also set DRIFTGAUGE_MAIL_FROM and DRIFTGAUGE_MAIL_TO"),
        (MAIL | {"SMTP_PORT": "smtp"}, "must be a port number"),
        (MAIL | {"SMTP_PASSWORD": SECRET}, "Set both"),
        (MAIL | {"MAIL_TO": "b@example.com\nBcc: c@example.com"}, "must hold mail addresses"),
        (MAIL | {"MAIL_FROM": "monitor"}, "must hold mail addresses"),
        (MAIL | {"MAIL_SEVERITY": "high"}, "must be page or ticket"),
    ],
)
def test_bad_settings_are_named(run, tmp_path, monkeypatch, settings, message):
    for name, value in settings.items():
        monkeypatch.setenv(f"DRIFTGAUGE_{name}", value)
    assert_failed(run("notify", "--project-dir", tmp_path), message)
