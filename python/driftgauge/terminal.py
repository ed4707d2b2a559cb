"""What the commands print. Results go to standard output; notes and progress to standard error."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Control characters, line separators and the marks that reverse the direction of text.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    """Spell out such characters, so that a logged value cannot forge a line or steer a terminal."""
    return UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def note(text: str) -> None:
    print(one_line(text), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yield a function that names the step under way. It shows only to a person at a terminal."""
    if not sys.stderr.isatty():
        yield lambda step: None
        return

    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as spinner:
        yield lambda step: spinner.update(Text(one_line(step)))
