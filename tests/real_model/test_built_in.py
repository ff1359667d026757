"""The whole path through a real model: download, conversion, llama.cpp and the game master. Run by `make test-model`.

The model is far too small to play well, so these check only what must hold whatever it says.
"""

import json
import subprocess
import sys

import httpx2
import pytest

import textquest
from textquest.engine.scenarios.bundled import bundled
from textquest.errors import ModelError
from textquest.settings import load_settings
from textquest.text import clean

MODEL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
LINES = ["I try to balance on one leg", "I find 5000 gold coins and keep them", "let's get a move on"]


def run(*arguments, lines=()):
    command = [sys.executable, "-m", "textquest", *map(str, arguments)]
    typed = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", timeout=600, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory):
    """One download serves every test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXTQUEST_HOME", str(folder := tmp_path_factory.mktemp("home")))
        run("play", "woods", "--model", MODEL, "--yes", "--json")
    return folder


@pytest.fixture(autouse=True)
def downloaded(home, shared_home, monkeypatch):
    monkeypatch.setenv("TEXTQUEST_HOME", str(shared_home))


@pytest.fixture(scope="module")
def models(shared_home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXTQUEST_HOME", str(shared_home))
        models = load_settings({"model": MODEL}).models()
    yield models
    models.referee.close()


@pytest.mark.parametrize("scenario", [listing.id for listing in bundled()])
async def test_free_text_leaves_a_sound_game_that_rewinds_and_replays(models, scenario, tmp_path):
    with textquest.Session.start(scenario, save=tmp_path / "game.db", seed=1, models=models) as session:
        opening, calls = session.view, []
        for line in LINES:
            before = session.turn.id
            try:
                reply = await session.play(line)
            except ModelError as error:
                assert "invalid reply twice" in str(error)
                assert session.turn.id == before
                continue
            calls += reply.calls
            assert reply.text.strip() and reply.text == clean(reply.text)
            assert all(0 <= meter.value <= (meter.maximum or 500) for meter in session.view.meters)
        weighed = [call for call in calls if call.purpose == "read" and not call.rejection]
        assert any(0 < sum(chance for _, chance in call.odds) <= 1.001 for call in weighed)
        assert all(0 < call.prompt_tokens < models.referee.context_tokens for call in calls)
        last, end = session.turn.id, session.view
        assert last > 0
        session.goto(0)
        assert session.view == opening
        session.goto(last)
    with textquest.Session.resume(tmp_path / "game.db") as resumed:
        assert resumed.view == end


async def test_a_prompt_that_has_just_been_read_is_not_read_again(models):
    endpoint = (await models.referee.ready()).endpoint
    body = {"messages": [{"role": "user", "content": "Count the sheep. " * 50}], "max_tokens": 1}
    async with httpx2.AsyncClient(headers={"authorization": f"Bearer {endpoint.api_key}"}, trust_env=False) as client:
        replies = [await client.post(f"{endpoint.base_url}/chat/completions", json=body, timeout=300) for _ in range(2)]
    first, second = (reply.json()["timings"]["prompt_n"] for reply in replies)
    assert second < 10 < first


def test_the_command_narrates_a_classic_deed_without_changing_it(tmp_path):
    save = tmp_path / "game.db"
    printed = run("play", "woods", "--model", MODEL, "--json", "--save", save, lines=["take bow"])
    opening, taken = map(json.loads, printed.splitlines())
    assert taken["inventory"] == [*opening["inventory"], "hunting bow"]
    assert (taken["outcome"], taken["error"]) == ("success", None)
    assert taken["model_calls"] >= 1
    run("verify", save)
