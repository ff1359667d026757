import asyncio

import pytest

from tests.engine.session.toy import play
from textquest.engine.session import Session, archive
from textquest.errors import CommandError


async def test_a_note_is_seen_from_its_turn_on_and_from_no_other_branch(session):
    await play(session, "a", "b", "c")
    for turn, kind, text in (
        (1, "summary", "old"),
        (1, "summary", "one\x1b[2J"),
        (3, "summary", "three"),
        (2, "pin", ""),
    ):
        session.archive.write_note(turn, kind, text)
    await session.edit("x")
    with Session.resume(session.path, read_only=True) as other:
        notes = [other.archive.nearest_note(turn, "summary") for turn in range(5)]
        assert notes == [None, (1, 1, "one"), (1, 1, "one"), (3, 3, "three"), (1, 1, "one")]
        assert (other.archive.nearest_note(4, "pin"), other.archive.nearest_note(4, "other")) == ((2, 2, ""), None)
    with pytest.raises(CommandError, match="100,000"):
        session.archive.write_note(1, "pin", "x" * 100_001)


async def test_recall_ranks_by_rare_words_in_english_and_chinese(session, monkeypatch):
    monkeypatch.setattr(archive, "INDEX_BATCH", 2)
    await play(session, "she promised a lantern", "a lantern", "老人把黄铜钥匙藏在井里", "匙钥", "rain", "wind")
    before = session.path.read_bytes()

    def recalled(*words):
        return [turn.id for turn, _ in session.archive.recall(6, words, 5)]

    assert recalled("promises", "Lanterns") == [1, 2]
    assert recalled("钥匙在哪里") == recalled("井") == [3]
    assert recalled('"', "NEAR(", "text:*", "\0", "\ud800") == recalled() == []
    assert await asyncio.to_thread(recalled, "rain") == [5]
    assert session.path.read_bytes() == before


async def test_recall_takes_in_new_turns_and_leaves_out_an_abandoned_future(session):
    await play(session, "a", "dragon")
    assert [turn.id for turn, _ in session.archive.recall(2, ["dragon"], 1)] == [2]
    assert session.archive.recall(1, ["dragon"], 1) == []
    await session.edit("a sleeping dragon far away")
    assert [turn.id for turn, _ in session.archive.recall(3, ["dragon"], 1)] == [3]
