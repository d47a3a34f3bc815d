"""Reading whyfore.toml, with errors that name the line, the key and the remedy."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args, get_origin

import tomlkit
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from whyfore.common.errors import InputError, LimitError, unknown_name
from whyfore.study.settings import Settings

MOST_MEGABYTES = 10
_TABLE_FAULTS = ("dict_type", "model_type", "model_attributes_type")


def settings_text(path: Path) -> str:
    """The file's text, or nothing if there is no file."""
    try:
        if path.stat().st_size > MOST_MEGABYTES * 2**20:
            raise LimitError(f"{path}: is larger than the limit of {MOST_MEGABYTES} MB. Put tables in data/.")
        return path.read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not in UTF-8, as TOML must be. Save it again with the encoding UTF-8.") from error


def parse_settings(text: str, where: Path | str) -> Settings:
    """The settings that `text` gives."""
    try:
        return Settings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text, where) from error
    except RecursionError as error:
        raise LimitError(f"{where}: its brackets are nested too deeply.") from error
    except ValidationError as error:
        # A misspelt key also makes the right one go missing, so it is the fault to name.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise _setting_error(first, text, where) from error


def heading(*keys: str) -> str:
    """A table's heading as it is typed, such as [concepts."food prices"]."""
    return f"[{'.'.join(tomlkit.key(key).as_string() for key in keys)}]"


def _syntax_error(message: str, text: str, where: Path | str) -> InputError:
    problem, _, place = message.partition(" (at ")
    lines = text.split("\n")
    number = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(text.rstrip().split("\n"))
    line = lines[number - 1].strip()
    if re.search("[“”‘’]", line):
        remedy = 'Use straight quotation marks ("), not curly ones.'
    elif not line.replace("\t", " ").isprintable():
        remedy = "It holds an invisible character, such as a no-break space from a web page. Type the line again."
    elif "twice" in problem or "overwrite" in problem:
        remedy = "It is given twice; keep one."
    elif re.search(r"\b(True|TRUE|False|FALSE)\b", line):
        remedy = "Write true and false in small letters."
    elif re.search(r"= *-?\d+,\d", line):
        remedy = "Write numbers with a decimal point, and without thousands separators."
    elif "\\" in line:
        remedy = "Write / between the parts of a path."
    else:
        remedy = (
            'Write key = value, with quotation marks around words, dates and any name with a space: step = "month".'
        )
    return InputError(f"{where}, line {number}: {line[:80]!r} cannot be read ({problem.lower()}). {remedy}")


def _setting_error(fault: ErrorDetails, text: str, where: Path | str) -> InputError:
    keys, table = _walk(fault["loc"])
    place = f"{where}, line {line}" if (line := _line_of(keys, text)) else str(where)
    *above, key = keys or [""]
    within = f" in {heading(*above)}" if above else ""
    plain_top_key = key in Settings.model_fields and get_origin(Settings.model_fields[key].annotation) is not dict
    if above and plain_top_key and fault["type"] in ("extra_forbidden", *_TABLE_FAULTS):
        return InputError(f"{place}: {key} does not belong{within}. Move it to the top, above the first [table].")
    if fault["type"] == "extra_forbidden":
        return unknown_name(f"key{within}:" if within else "key", key, table, place)
    if fault["type"] == "missing":
        return InputError(f"{place}: {heading(*above)} needs the key {key}. Add it.")
    if fault["type"] in _TABLE_FAULTS:
        form = f'{tomlkit.key(key).as_string()} = {{ set = 1.5 }} or {{ change = "-40%" }}'
        remedy = form if above[:1] == ["scenarios"] and above[1:] else f"{heading(*keys)}, with its keys below"
        return InputError(f"{place}: {key}{within} needs keys of its own. Write {remedy}.")
    problem = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
    value = "" if isinstance(fault["input"], dict) else f" is {fault['input']!r:.60}"
    return InputError(f"{place}: {key}{within}{value}: {problem}{'' if problem.endswith('?') else '.'}")


def _walk(location: Sequence[str | int]) -> tuple[list[str], list[str]]:
    """The keys of a fault's location, without pydantic's own additions, and those that the last one's table allows."""
    kind: Any = Settings
    keys: list[str] = []
    allowed: list[str] = []
    for part in location:
        if isinstance(part, int):
            break
        options = (kind,) if get_origin(kind) is dict else (kind, *get_args(kind))
        model = next((one for one in options if isinstance(one, type) and issubclass(one, BaseModel)), None)
        if model is not None:
            fields = {field.alias or name: field.annotation for name, field in model.model_fields.items()}
            kind, allowed = fields.get(part), list(fields)
        elif get_origin(kind) is dict:
            kind = get_args(kind)[1]
        else:
            break
        keys.append(part)
    return keys, allowed


def _line_of(keys: Sequence[str], text: str) -> int | None:
    """The line at which the last of `keys` that can be found appears, each being sought after the one before."""
    place = None
    for key in keys:
        pattern = re.compile(rf"""^[^#\n]*?(?<![\w-])({re.escape(key)})["']?\s*[=.\]]""", re.MULTILINE)
        if found := pattern.search(text, text.rfind("\n", 0, place or 0) + 1):
            place = found.start(1)
    return None if place is None else text.count("\n", 0, place) + 1
