"""Delivers messages over SMTP."""

import os
import smtplib
import ssl
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from html import escape

from driftgauge import terminal
from driftgauge.errors import UserError
from driftgauge.notify.channel import Refused, Unreachable, setting, severities_from
from driftgauge.notify.message import Message

USUAL_PORTS = {"starttls": 587, "tls": 465, "none": 25}


@dataclass(frozen=True)
class Mail:
    host: str
    port: int
    security: str
    user: str = field(repr=False)
    password: str = field(repr=False)
    sender: Address
    recipients: tuple[Address, ...]
    severities: tuple[str, ...]
    name: str = "mail"

    def send(self, message: Message, timeout_seconds: float) -> None:
        try:
            with closing(self._connect(timeout_seconds)) as server:
                self._sign_in(server)
                refused = server.send_message(self._email(message))
                # The mail is accepted by now, so a rude goodbye must not get it sent twice.
                with suppress(OSError):
                    server.quit()
        except smtplib.SMTPAuthenticationError as error:
            raise Unreachable(f"the server refused the user or password (SMTP {error.smtp_code})") from None
        except smtplib.SMTPRecipientsRefused:
            raise Refused("the server refused every recipient") from None
        except smtplib.SMTPResponseException as error:
            raise Refused(f"the server refused the message (SMTP {error.smtp_code})") from None
        except (OSError, UnicodeError) as error:
            raise Unreachable(_why_unreachable(error, timeout_seconds)) from None
        if refused:
            # A retry would repeat the message to everyone else, on every run.
            terminal.note(f"mail: delivered, but the server refused {', '.join(refused)}.")

    def _connect(self, timeout: float) -> smtplib.SMTP:
        if self.security == "tls":
            return smtplib.SMTP_SSL(
                self.host, self.port, timeout=timeout, context=ssl.create_default_context()
            )
        return smtplib.SMTP(self.host, self.port, timeout=timeout)

    def _sign_in(self, server: smtplib.SMTP) -> None:
        if self.security == "starttls":
            server.starttls(context=ssl.create_default_context())
        if self.user:
            server.login(self.user, self.password)

    def _email(self, message: Message) -> EmailMessage:
        # Seven-bit bodies pass through every relay.
        email = EmailMessage(SMTP.clone(cte_type="7bit"))
        # The email package decodes "=?...?=" in a header, which would turn a name into other characters.
        email["Subject"] = message.subject.replace("=?", "= ?")
        email["From"] = self.sender
        email["To"] = self.recipients
        email["Date"] = formatdate(usegmt=True)
        email["Message-ID"] = make_msgid(domain=self.sender.domain)
        email["Auto-Submitted"] = "auto-generated"
        email.set_content(message.text)
        email.add_alternative(_html(message), subtype="html")
        return email


def mail_from_environment() -> Mail | None:
    required = ("DRIFTGAUGE_SMTP_HOST", "DRIFTGAUGE_MAIL_FROM", "DRIFTGAUGE_MAIL_TO")
    missing = [name for name in required if not setting(name)]
    if len(missing) == len(required):
        return None
    if missing:
        raise UserError(f"To send mail, also set {' and '.join(missing)}.")

    port = setting("DRIFTGAUGE_SMTP_PORT")
    if port and not (port.isdecimal() and 0 < int(port) < 2**16):
        raise UserError("DRIFTGAUGE_SMTP_PORT must be a port number.")
    security = setting("DRIFTGAUGE_SMTP_SECURITY").lower() or ("tls" if port == "465" else "starttls")
    if security not in USUAL_PORTS:
        raise UserError("DRIFTGAUGE_SMTP_SECURITY must be starttls, tls or none.")
    user, password = (
        setting("DRIFTGAUGE_SMTP_USER"),
        os.environ.get("DRIFTGAUGE_SMTP_PASSWORD", "").strip("\r\n"),
    )
    if bool(user) != bool(password):
        raise UserError("Set both DRIFTGAUGE_SMTP_USER and DRIFTGAUGE_SMTP_PASSWORD, or neither.")
    if not (user + password).isascii():
        raise UserError("DRIFTGAUGE_SMTP_USER and DRIFTGAUGE_SMTP_PASSWORD must be ASCII.")
    return Mail(
        host=setting("DRIFTGAUGE_SMTP_HOST"),
        port=int(port or USUAL_PORTS[security]),
        security=security,
        user=user,
        password=password,
        sender=_addresses("DRIFTGAUGE_MAIL_FROM")[0],
        recipients=_addresses("DRIFTGAUGE_MAIL_TO"),
        severities=severities_from("DRIFTGAUGE_MAIL_SEVERITY"),
    )


def _addresses(name: str) -> tuple[Address, ...]:
    with suppress(ValueError, IndexError):
        header = SMTP.header_factory("To", setting(name))
        if header.addresses and not header.defects:
            return header.addresses
    raise UserError(f"{name} must hold mail addresses, separated by commas.")


def _why_unreachable(error: Exception, timeout_seconds: float) -> str:
    # smtplib reports a silent server as a disconnection, caused by the timeout.
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return f"no answer within {timeout_seconds:g} s"
    if isinstance(error, ssl.SSLCertVerificationError):
        return "the server's certificate is not trusted"
    if isinstance(error, ssl.SSLError | smtplib.SMTPNotSupportedError):
        return "the server does not offer this kind of encryption or sign-in; see DRIFTGAUGE_SMTP_SECURITY"
    return f"could not talk to the server ({type(error).__name__})"


def _html(message: Message) -> str:
    parts = []
    for position, section in enumerate(message.sections):
        tag = "h3" if position else "h2"
        parts.append(f"<{tag}>{escape(section.heading)}</{tag}>")
        parts += [
            f'<p style="margin:4px 0;white-space:pre-wrap">{escape(line)}</p>' for line in section.lines
        ]
        if section.link:
            parts.append(
                f'<p style="margin:4px 0"><a href="{escape(section.link)}">Open in the report</a></p>'
            )
    body = "\n".join(parts)
    return f'<html><body style="font-family:sans-serif;max-width:46em">\n{body}\n</body></html>'
