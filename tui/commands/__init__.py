"""The one command table, which feeds slash commands in every mode, key bindings, the palette and help.

Nothing here imports Textual.
"""

from textquest.tui.commands import (
    export,
    general,
    inquiries,
    labels,
    memory,
    party,
    players,
    preferences,
    records,
    saves,
    screen,
    timelines,
    usage,
    versions,
    weather,
    workshop,
)
from textquest.tui.commands.command import Command

AREAS: dict[str, tuple[Command, ...]] = {
    "Time": timelines.COMMANDS,
    "Second tries": versions.COMMANDS,
    "Names and bookmarks": labels.COMMANDS,
    "Looking back": inquiries.COMMANDS,
    "Records": (*records.COMMANDS, *export.COMMANDS),
    "Memory": memory.COMMANDS,
    "Settings": (*preferences.COMMANDS, *usage.COMMANDS, *weather.COMMANDS),
    "The screen": screen.COMMANDS,
    "Party": party.COMMANDS,
    "AI players": players.COMMANDS,
    "Workshop": workshop.COMMANDS,
    "General": (*saves.COMMANDS, *general.COMMANDS),
}
"""By their headings in the help."""
COMMANDS = {command.name: command for area in AREAS.values() for command in area}
