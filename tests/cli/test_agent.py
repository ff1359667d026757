import json
from pathlib import Path

import pytest

import textquest
from tests.scripted_server import Fail
from textquest.cli import main
from textquest.engine.players.registry import configure
from textquest.settings.players import share_flags

TOMB = str(Path(__file__).parents[1] / "engine" / "players" / "tomb.toml")


@pytest.fixture
def agent(capsys):
    def run(flags, game="woods", code=0):
        try:
            assert main(["agent", game, *flags.split()]) == code
        except SystemExit as stop:
            assert stop.code == code
        out, err = capsys.readouterr()
        return err if code else out

    return run


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_json_ends_with_the_result_and_the_save_is_ordinary(agent):
    *steps, result = records(agent("--player random --steps 4 --seed 3 --json --save run.db"))
    assert [step["step"] for step in steps] == [1, 2, 3, 4]
    assert (result["won"], result["steps"], result["seed"]) == (False, 4, 3)
    assert 0 <= result["score"] < result["max_score"]
    assert not textquest.verify("run.db").faults
    with textquest.resume_game("run.db") as game:
        assert game.turn.input == steps[-1]["action"]


def test_each_episode_has_the_next_seed_and_its_own_save(agent):
    lines = agent("--player random --steps 2 --seed 3 --episodes 2 --save run.db").splitlines()
    assert "Seed 4" in lines[5]
    assert lines[6].startswith("Won 0 of 2.")
    assert lines[3:5] == agent("--player random --steps 2 --seed 4").splitlines()[:2]
    assert sorted(path.name for path in Path().glob("*.db")) == ["run-1.db", "run-2.db"]


def test_a_trajectory_holds_every_step_and_marks_those_that_were_kept(agent):
    [result] = records(agent("--player explorer --steps 300 --seed 5 --json --quiet --trajectory all.jsonl", TOMB))
    steps = records(Path("all.jsonl").read_text())
    kept = [step for step in steps if step["kept"]]
    assert result["steps"] == len(steps) > len(kept)
    assert [step["parent"] for step in kept] == [0, *(step["turn"] for step in kept[:-1])]
    assert all(step["output"]["action"] in step["input"]["admissible_commands"] for step in steps)
    assert (kept[-1]["won"], sum(step["reward"] for step in kept)) == (True, result["score"])

    agent("--player explorer --steps 300 --seed 5 --trajectory chat.jsonl --trajectory-format chat", TOMB)
    chats = records(Path("chat.jsonl").read_text())
    for chat, step in zip(chats, kept, strict=True):
        _, question, answer = (message["content"] for message in chat["messages"])
        assert answer in question.splitlines()
        assert answer.endswith(step["output"]["action"])


def test_a_file_names_the_players_model_and_a_flag_outranks_it(agent, server):
    server.otherwise = lambda request: "1"
    Path("mine.yaml").write_text("type: openai\nmodel: from-file\n")
    flags = f"--player mine.yaml --steps 1 --model none --base-url {server.url}"
    agent(flags)
    agent(f"{flags} --player-model from-flag --set max-options=2")
    assert [request.body["model"] for request in server.requests] == ["from-file", "from-flag"]
    assert "\n3. " not in server.requests[1].text


def test_a_run_that_fails_keeps_its_save_and_its_trajectory(agent, server):
    server.script("take hunting bow", Fail(401, "Invalid API key"))
    flags = f"--player openai --model none --player-model m --base-url {server.url} --save run.db --trajectory t.jsonl"
    assert "key" in agent(flags, code=1)
    [step] = records(Path("t.jsonl").read_text())
    assert step["calls"][0]["reply"] == "take hunting bow"
    with textquest.resume_game("run.db") as game:
        assert game.turn.input == "take hunting bow"


@pytest.mark.parametrize(
    ("flags", "code", "complaint"),
    [
        ("--player nobody", 1, "one of: random"),
        ("--player openai", 1, "needs a model"),
        ("--player openai --set model=mine", 1, "configuration names a model but no server"),
        ("--player missing.yaml", 1, "Cannot read"),
        ("--player random --steps 0", 2, "from 1 to"),
        ("--player random --set history_length", 2, "KEY=VALUE"),
        ("--player random --trajectory mine-2.db", 1, "already exists"),
        ("--player random --trajectory t.jsonl --save mine.db --episodes 2", 1, "already exists"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(agent, tmp_path, flags, code, complaint):
    Path("mine-2.db").write_text("precious")
    assert complaint in agent(flags, code=code)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["precious"]


@pytest.mark.parametrize(
    ("flags", "own", "games"),
    [
        ({"model": "org/tiny"}, "org/tiny", None),
        ({"model": "none"}, None, "none"),
        ({"model": "big", "base_url": "http://localhost:1"}, None, "big"),
        ({"model": "local", "player_model": "org/tiny"}, "org/tiny", "local"),
    ],
)
def test_transformers_takes_the_model_flag_unless_it_is_for_a_server(flags, own, games):
    config, left = share_flags(configure("transformers"), flags)
    assert (config.model, left.get("model"), left.get("player_model")) == (own, games, None)


def test_a_name_that_begins_with_a_tilde_is_an_ordinary_file(agent):
    agent("--player random --steps 1 --episodes 2 --save ~nobody-here.db --trajectory ~nobody-here.jsonl")
    assert sorted(path.name for path in Path().glob("~*")) == [
        "~nobody-here-1.db",
        "~nobody-here-2.db",
        "~nobody-here.jsonl",
    ]
