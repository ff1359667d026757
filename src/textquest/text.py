"""Turns bytes and strings from players, models and files into plain, printable text."""

import codecs
import re
import unicodedata
from pathlib import Path

from textquest.errors import TextquestError

_ESCAPES = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"  # Colours and cursor movement.
    r"|(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x9c\n]*(?:\x07|\x1b\\|\x9c)"  # Titles, links, the clipboard.
    r"|\x1b[ -/]*[0-~]"
)
# Control codes, overrides of the writing direction, lone surrogates (which SQLite refuses), byte-order marks.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_LINE_ENDS = re.compile("\r\n?|[\u2028\u2029]")


def clean(text: str) -> str:
    """Drop everything that a terminal would obey. Line breaks stay; a tab becomes a space."""
    text = _LINE_ENDS.sub("\n", _ESCAPES.sub("", text))
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text).replace("\t", " "))


def one_line(text: str) -> str:
    """Clean text with every run of white space made one space."""
    return " ".join(clean(text).split())


def clipped(text: str, length: int) -> str:
    """On one line, and cut at a word."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as `1 turn` and `1,200 turns`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def decode(data: bytes) -> str:
    """Read text as editors save it: UTF-8 or UTF-16, with or without a mark, or else Windows-1252."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif encoding := _unmarked_utf_16(data[:4096]):
        text = data.decode(encoding, errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return re.sub("\r\n?", "\n", text)


def _unmarked_utf_16(head: bytes) -> str | None:
    """Spaces and punctuation put zeros on one side of each pair of bytes. Binary files have them on both."""
    # Chinese has zeros on both sides too, but JSON and TOML begin in ASCII.
    part = head[:4] if re.match(rb"(?:[\n -~]\0){2}|(?:\0[\n -~]){2}", head) else head
    even, odd = part[::2].count(0), part[1::2].count(0)
    if max(even, odd) <= max(len(part) // 100, 4 * min(even, odd)):
        return None
    encoding = "utf-16-be" if even > odd else "utf-16-le"
    return None if "\0" in head.decode(encoding, errors="replace") or len(head) % 2 else encoding


def read_text_file(path: Path, limit: int, error: type[TextquestError]) -> str:
    """Read a player's file of at most `limit` bytes, or raise `error` with the cause."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as cause:
        raise error(f"Cannot read {path}: {cause.strerror}. Check the path and its permissions.") from cause
    if len(data) > limit:
        raise error(f"{path} is larger than the limit of {limit // 1024:,} KB. Check that it is the right file.")
    return decode(data)
