"""What memory reads and writes: notes on turns, and old turns found by their words. It never crosses to a branch."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from textquest.engine.session.cursor import Cursor
from textquest.engine.session.records import Turn, turn_of
from textquest.engine.session.words import WordIndex, terms
from textquest.errors import CommandError, SaveError
from textquest.text import clean, one_line

NOTE_LIMIT = 100_000
INDEX_BATCH = 500


class Note(NamedTuple):
    turn: int
    depth: int
    text: str


class Archive:
    """`session.archive`. It may be used from any thread."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._save = cursor.save
        self._mutex = threading.RLock()
        self._index: WordIndex | None = None
        self._timelines: dict[int, int] = {}
        """The timeline of each turn in the index, in the order of their ids."""

    def write_note(self, turn_id: int, kind: str, text: str) -> None:
        """Put a note on a turn, in place of any of the same kind."""
        if len(text) > NOTE_LIMIT:
            raise CommandError(f"That note is longer than the limit of {NOTE_LIMIT:,} characters. Shorten it.")
        self._save.margins.write_note(self._cursor.row(turn_id), one_line(kind), clean(text))

    def nearest_note(self, turn_id: int, kind: str) -> Note | None:
        """The note of this kind on the turn, or else on its nearest ancestor that has one."""
        found = self._save.margins.nearest_note(self._cursor.row(turn_id), one_line(kind))
        return found and Note(found[0], self._save.tree.row(found[0]).depth, clean(found[1][:NOTE_LIMIT]))

    def recall(self, turn_id: int, words: Sequence[str], limit: int) -> list[tuple[Turn, float]]:
        """The turn and its ancestors that hold any of the words, with their BM25 scores. The best, highest, is first.

        It first indexes whatever `index` has not.
        """
        row = self._cursor.row(turn_id)
        path = self._save.timelines.ancestry(row)
        while not self.index(turn_id):
            pass
        with self._indexed() as index:
            ranked = index.ranked(terms(words), last=row.id)
            best = dict(islice((hit for hit in ranked if path.holds(hit[0], self._timelines[hit[0]])), max(limit, 0)))
        return [(turn_of(each), best[each.id]) for each in self._save.tree.rows(list(best))]

    def index(self, turn_id: int) -> bool:
        """Index one more batch of the turns played up to this one, and say whether that was the last."""
        with self._indexed() as index:
            first = next(reversed(self._timelines), -1) + 1
            said = "timeline, coalesce(input || ' ' || text, '')"
            batch = list(islice(self._save.tree.scan(said, first=first, last=turn_id), INDEX_BATCH))
            index.add((turn, text) for turn, _, text in batch)
            self._timelines.update((turn, timeline) for turn, timeline, _ in batch)
        return len(batch) < INDEX_BATCH

    def close(self) -> None:
        """Drop the index. It is a cache, and is made again if it is needed."""
        with self._mutex:
            if self._index:
                self._index.close()
            self._index, self._timelines = None, {}

    @contextmanager
    def _indexed(self) -> Iterator[WordIndex]:
        with self._mutex:
            try:
                self._index = self._index or WordIndex()
                yield self._index
            except sqlite3.Error as cause:
                self.close()
                message = f"Old turns cannot be indexed: {cause}. Check that the folder for temporary files has room."
                raise SaveError(message) from cause
