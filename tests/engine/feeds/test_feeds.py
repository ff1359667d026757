from pathlib import Path

import pytest

from tests.engine.games.classic.stories import compiled
from textquest.engine.feeds.feed import Feeds
from textquest.engine.feeds.weather import Weather
from textquest.engine.models.model import Models
from textquest.engine.session import Session, verify
from textquest.tui.commands.command import Request
from textquest.tui.commands.weather import COMMANDS
from textquest.tui.launcher import Launcher

RAIN = "weather: light rain, cold (7 °C), a strong wind"


class Tide:
    name, every = "tide", 100

    def __init__(self, *answers):
        self.answers = list(answers)

    def fetch(self):
        if isinstance(answer := self.answers.pop(0), Exception):
            raise answer
        return answer


@pytest.fixture
def yard(home):
    Path("yard.toml").write_text('title = "Yard"\nstart = "a"\nplaces.a.name = "Yard"')
    return Path("yard.toml")


def test_a_reading_is_renewed_when_due_outlasts_failures_and_then_goes_stale():
    now, tide = [0], Tide("high\x1b[2J", "low", OSError("down"), OSError("down"), "x" * 999)
    feeds = Feeds(lambda: now[0])

    def at(time):
        feeds.wait(30)
        now[0] = time
        feeds.readings()
        feeds.wait(30)
        return feeds.readings().get("tide"), feeds.trouble.get("tide")

    feeds.add(tide)
    assert [at(time) for time in (99, 100, 200, 259, 500, 560)] == [
        ("high", None),
        ("low", None),
        ("low", "down"),
        ("low", "down"),
        (None, "down"),
        ("x" * 200, None),
    ]


async def test_what_was_fetched_is_an_event_that_colours_the_story_and_replays_offline(yard, meteo, server):
    server.otherwise = lambda request: f"Telling {len(server.requests)}."
    models = Models(narrator=server.model())
    with Session.start(yard, models=models) as session:
        session.feeds.add(Weather("Tromsø", meteo.url))
        session.feeds.wait(30)
        assert [(await session.play("wait")).turn.receipt for _ in range(2)] == [(RAIN,), ()]
    meteo.requests.clear()
    with Session.resume(session.path, models=models) as session:
        await session.retell()
        await session.play("wait")
    assert [RAIN in request.text for request in server.requests] == [True, True, True, False]
    assert (verify(session.path).faults, meteo.requests) == ((), [])
    assert "Troms" not in "".join(request.text for request in server.requests)


async def test_turns_go_on_while_a_feed_hangs_and_it_is_asked_only_once(yard, meteo):
    meteo.open.clear()
    with Session.start(yard) as session:
        session.feeds.add(Weather("Tromsø", meteo.url, timeout=600))
        assert [(await session.play("wait")).turn.receipt for _ in range(3)] == [()] * 3
        meteo.open.set()
        session.feeds.wait(30)
        assert (await session.play("wait")).turn.receipt == (RAIN,)
    assert len(meteo.requests) == 2


async def test_a_story_file_fetches_nothing_until_the_player_asks(meteo):
    with Session.start(compiled("skerry", 3), seed=1) as session:
        session.feeds.add(Weather("Tromsø", meteo.url))
        await session.play("wait")
        session.feeds.wait(30)
        assert meteo.requests == []
        assert "light rain" in (await COMMANDS[0].run(Request(session, ""))).text


def test_only_the_players_own_settings_turn_it_on(yard, meteo, home, monkeypatch):
    def readings():
        with Launcher({}).start(str(yard)) as session:
            session.feeds.wait(30)
            return list(session.feeds.readings())

    Path(".env").write_text(f"TEXTQUEST_WEATHER=Tromsø\nTEXTQUEST_WEATHER_URL={meteo.url}", encoding="utf-8")
    assert (readings(), meteo.requests) == ([], [])
    (home / "settings.toml").write_text(f'weather = "Tromsø"\nweather_url = "{meteo.url}"', encoding="utf-8")
    assert readings() == ["weather"]
    monkeypatch.setenv("TEXTQUEST_WEATHER", "Off")
    assert readings() == []


async def test_the_command_turns_it_on_and_off_and_remembers(yard, meteo, monkeypatch):
    monkeypatch.setenv("TEXTQUEST_WEATHER_URL", meteo.url)
    monkeypatch.setattr("textquest.tui.commands.weather._PATIENCE_SECONDS", 30)
    with Launcher({}).start(str(yard)) as session:
        for argument, words, setting in (
            ("", "is off", "off"),
            ("Nowhere", "no place called", "Nowhere"),
            ("Tromsø", "Tromsø, Troms, Norway: light rain", "Tromsø"),
            ("off", "is off", "off"),
        ):
            assert words in (await COMMANDS[0].run(Request(session, argument))).text
            assert Launcher({}).settings.weather == setting
        assert (await session.play("wait")).turn.receipt == ()
