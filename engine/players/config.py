"""A player's configuration, and the YAML file that holds one."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from textquest.engine.scenarios.mistakes import did_you_mean
from textquest.errors import SettingsError
from textquest.home import expand
from textquest.text import one_line, read_text_file

LARGEST_FILE = 64 * 1024
DEEPEST_NESTING = 10

_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)

ConfigT = TypeVar("ConfigT", bound="PlayerConfig")


class PlayerConfig(BaseModel):
    """What every player can be told. A player with more keys names a subclass as its `Config`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    type: str = ""
    model: str | None = None
    history_length: int = Field(default=10, ge=0, le=1000)
    objective_mode: Literal["explicit", "abstract"] = "explicit"
    admissible_commands: bool = True
    max_options: int = Field(default=40, ge=2, le=1000)
    temperature: float = Field(default=0.0, ge=0.0, le=2.0)

    @field_validator("history_length", "temperature", mode="before")
    @classmethod
    def _no_truth_for_a_number(cls, value: object) -> object:
        """YAML reads `yes` as true, which would pass for 1."""
        return str(value) if isinstance(value, bool) else value

    @field_validator("objective_mode", mode="before")
    @classmethod
    def _any_case(cls, mode: object) -> object:
        return keyword(mode) if isinstance(mode, str) else mode


def checked(shape: type[ConfigT], keys: Mapping[str, Any], where: str) -> ConfigT:
    try:
        return shape.model_validate(keys)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        key = one_line(".".join(map(str, fault["loc"])))[:60]
        if fault["type"] == "extra_forbidden":
            hint = did_you_mean(key, shape.model_fields, f"Its keys are: {', '.join(shape.model_fields)}.")
            raise SettingsError(f'{where} has no key "{key}". {hint}') from None
        raise SettingsError(f"{where} cannot use its {key}. {fault['msg']}.") from None


def is_a_file(source: str | Path) -> bool:
    return isinstance(source, Path) or source.lower().endswith((".yaml", ".yml"))


def read_keys(path: Path) -> dict[str, Any]:
    """The keys of a YAML file. One with no value is left to its default."""
    import yaml

    text = read_text_file(expand(path), LARGEST_FILE, SettingsError)
    text = _FENCE.sub("", text).translate(
        str.maketrans({"\t": "  ", "\u00a0": " ", "“": '"', "”": '"', "‘": "'", "’": "'"})
    )
    try:
        _check_shape(text, path)
        keys = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = one_line(str(getattr(error, "problem", None) or error))[:200]
        line = f", line {mark.line + 1}," if mark else ""
        raise SettingsError(f"{path}{line} is not valid YAML: {problem}. Write one `key: value` a line.") from None
    if not isinstance(keys, dict):
        raise SettingsError(f"{path} holds no keys. Begin it with a line such as `type: explorer`.")
    return {spelt(key): value for key, value in keys.items() if value is not None}


def keyword(text: str) -> str:
    """`React.` is `react`, in letters of any width."""
    return one_line(unicodedata.normalize("NFKC", text)).lower().rstrip(".")


def spelt(key: object) -> str:
    """`History-Length` is `history_length`."""
    return keyword(str(key)).replace("-", "_").replace(" ", "_")


def _check_shape(text: str, path: Path) -> None:
    """The loader would let the last of two keys win, and expand a few aliases into gigabytes."""
    import yaml

    depth = 0
    top: list[str] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if depth == 1 and isinstance(event, yaml.NodeEvent):
            top.append(spelt(getattr(event, "value", "")))
            if len(top) % 2 and top[-1] in top[:-1:2]:
                raise SettingsError(f'{path} gives the key "{top[-1][:60]}" twice. Remove one.')
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST_NESTING:
            raise SettingsError(f"{path} nests more than {DEEPEST_NESTING} levels deep. Flatten it.")
        if isinstance(event, yaml.AliasEvent):
            raise SettingsError(f"{path} uses a YAML alias (*name), which is not read. Write the value itself.")
