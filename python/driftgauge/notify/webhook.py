"""Delivers messages to a webhook, in the form that Slack's incoming webhooks take."""

import re
from dataclasses import dataclass, field
from html import escape
from typing import Any

import requests

from driftgauge.errors import UserError
from driftgauge.notify.channel import Refused, Unreachable, setting, severities_from
from driftgauge.notify.message import Message

# Slack rejects the whole message when a block is longer than this.
LONGEST_HEADER = 150
LONGEST_SECTION = 3000
LONGEST_TEXT = 40_000


@dataclass(frozen=True)
class Webhook:
    # Whoever has the address can post, so it is a secret. The errors of `requests` quote it.
    url: str = field(repr=False)
    severities: tuple[str, ...]
    name: str = "webhook"

    def send(self, message: Message, timeout_seconds: float) -> None:
        try:
            # A redirected POST becomes a GET, which would look like a delivery.
            response = requests.post(
                self.url, json=_payload(message), timeout=timeout_seconds, allow_redirects=False, stream=True
            )
        except requests.Timeout:
            raise Unreachable(f"no answer within {timeout_seconds:g} s") from None
        except (OSError, ValueError) as error:
            raise Unreachable(f"could not talk to the server ({type(error).__name__})") from None
        response.close()
        if not 200 <= response.status_code < 300:
            raise Refused(f"the server refused the message (HTTP {response.status_code})")


def webhook_from_environment() -> Webhook | None:
    url = setting("DRIFTGAUGE_WEBHOOK_URL")
    if not url:
        return None
    if not url.lower().startswith(("https://", "http://")):
        raise UserError("DRIFTGAUGE_WEBHOOK_URL must start with https:// or http://.")
    return Webhook(url, severities_from("DRIFTGAUGE_WEBHOOK_SEVERITY"))


def _payload(message: Message) -> dict[str, Any]:
    blocks: list[dict[str, Any]] = []
    for section in message.sections:
        blocks.append({"type": "header", "text": _plain(section.heading, LONGEST_HEADER)})
        blocks.append({"type": "section", "text": _plain("\n".join(section.lines), LONGEST_SECTION)})
        if section.link:
            link = {"type": "mrkdwn", "text": f"<{escape(section.link, quote=False)}|Open in the report>"}
            blocks.append({"type": "context", "elements": [link]})
    # Push notifications, and receivers that know no blocks, show `text`.
    text = _escaped(f"{message.subject}\n\n{message.text}", LONGEST_TEXT)
    return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False, "blocks": blocks}


def _plain(text: str, limit: int) -> dict[str, Any]:
    return {"type": "plain_text", "text": _escaped(text, limit), "emoji": False}


def _escaped(text: str, limit: int) -> str:
    """Unescaped, a logged value such as `<!channel>` would alert the whole channel."""
    escaped = escape(text, quote=False)
    if len(escaped) <= limit:
        return escaped
    return re.sub(r"&\w*$", "", escaped[: limit - 1]) + "…"
