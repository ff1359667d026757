"""What a feed is, and the watch that keeps its latest reading at hand without ever making a turn wait."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from textquest.text import one_line

LONGEST_NAME, LONGEST_READING = 40, 200
RETRY_SECONDS = 60.0
"""The pause after a failure, unless the feed's own is shorter."""
STALE_AFTER = 4
"""A reading is dropped once it is this many of its feed's pauses old."""


class Feed(Protocol):
    @property
    def name(self) -> str:
        """What it tells of, such as `weather`."""

    @property
    def every(self) -> float:
        """The seconds for which a reading is fresh."""

    def fetch(self) -> str:
        """A short phrase on how things stand. It runs in a thread of its own, and may block or raise."""


@dataclass
class _Watch:
    feed: Feed
    reading: tuple[str, float] = ("", 0.0)
    """Its words, and when they go stale."""
    trouble: str = ""
    due: float = float("-inf")
    thread: threading.Thread | None = None


class Feeds:
    """`session.feeds`. A feed is fetched when `readings` finds it due and, with `eager`, when it is added."""

    def __init__(self, clock: Callable[[], float] = time.time, *, eager: bool = True) -> None:
        self._clock, self._eager = clock, eager
        self._watches: dict[str, _Watch] = {}

    def add(self, feed: Feed) -> None:
        """It takes the place of any feed with the same name."""
        watch = self._watches[_short(feed.name, LONGEST_NAME)] = _Watch(feed)
        if self._eager:
            self._refresh(watch)

    def remove(self, name: str) -> None:
        self._watches.pop(name, None)

    def get(self, name: str) -> Feed | None:
        return self._watches[name].feed if name in self._watches else None

    def readings(self) -> dict[str, str]:
        """What is known now, by name. Whatever is due is fetched in the background, for a later call."""
        known = {name: watch.reading for name, watch in self._watches.items()}
        for watch in self._watches.values():
            self._refresh(watch)
        return {name: text for name, (text, stale) in known.items() if text and self._clock() < stale}

    @property
    def trouble(self) -> dict[str, str]:
        """By name, why the last fetch failed."""
        return {name: watch.trouble for name, watch in self._watches.items() if watch.trouble}

    def wait(self, seconds: float) -> None:
        """Block until the fetches under way have ended, or the time is up."""
        deadline = time.monotonic() + seconds
        for thread in [watch.thread for watch in self._watches.values() if watch.thread]:
            thread.join(max(deadline - time.monotonic(), 0))

    def _refresh(self, watch: _Watch) -> None:
        if self._clock() >= watch.due and not (watch.thread and watch.thread.is_alive()):
            # As a daemon, a fetch that hangs does not hold up the program's exit either.
            watch.thread = threading.Thread(target=self._fetch, args=(watch,), name="feed", daemon=True)
            watch.thread.start()

    def _fetch(self, watch: _Watch) -> None:
        pause = watch.feed.every
        try:
            watch.reading = _short(watch.feed.fetch(), LONGEST_READING), self._clock() + STALE_AFTER * pause
            watch.trouble = ""
        except Exception as error:
            watch.trouble, pause = _short(str(error), 300) or type(error).__name__, min(pause, RETRY_SECONDS)
        watch.due = self._clock() + pause


def _short(text: str, length: int) -> str:
    return one_line(text[: 10 * length])[:length].strip()
