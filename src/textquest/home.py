"""Where the player's own files live. `TEXTQUEST_HOME` moves them all into one folder."""

import os
from pathlib import Path


def config_folder() -> Path:
    """The folder for settings and the player's own themes."""
    from platformdirs import user_config_path

    return _override() or user_config_path("textquest", appauthor=False)


def data_folder() -> Path:
    """The folder for everything that the game writes."""
    from platformdirs import user_data_path

    return _override() or user_data_path("textquest", appauthor=False)


def saves_folder() -> Path:
    return data_folder() / "saves"


def expand(path: str | Path) -> Path:
    """A path that the player gave, made absolute. `Path.expanduser` would raise on a name such as `~notes`."""
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111


def _override() -> Path | None:
    folder = os.environ.get("TEXTQUEST_HOME")
    return expand(folder) if folder else None
