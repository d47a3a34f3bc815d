"""`whyfore read`: the statements of some documents."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from whyfore.cli.output import JsonFlag, show
from whyfore.common import progress
from whyfore.common.errors import InputError
from whyfore.reading import Reading, Statement, statements_table

_SIGNS = {1: "+", -1: "-", None: "?"}


def read(
    *files: Path,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    parser: str | None = None,
    model_url: str | None = None,
    model: str | None = None,
    key_variable: str | None = None,
    as_json: JsonFlag = False,
) -> None:
    """List the causal statements in reports.

    Parameters
    ----------
    files
        Reports (.pdf .docx .html .md .txt), INDRA statements (.json), or folders of them.
    output
        Also save every column to this CSV file.
    parser
        The name or folder of an English spaCy pipeline.
    model_url
        Send the text to the language model at this OpenAI-compatible address, in place of the rules.
    model
        The name of that model.
    key_variable
        The environment variable that holds its key.
    """
    from whyfore.common.tables import write_csv
    from whyfore.reading import LanguageModelSettings, ReaderSettings, read_documents

    language_model = None
    if model_url or model or key_variable:
        if not (model and model_url and model_url.lower().startswith(("http://", "https://"))):
            raise InputError(
                "A language model needs both --model NAME and --model-url, such as http://localhost:8080/v1."
            )
        language_model = LanguageModelSettings(url=model_url, model=model, key_variable=key_variable)
    paths = _documents(files)
    if output and output.exists() and any(output.samefile(path) for path in paths):
        raise InputError(f"{output}: --output would overwrite a report. Name another file.")
    readings = read_documents(paths, ReaderSettings(parser=parser, language_model=language_model))
    if all(reading.unread for reading in readings):
        raise InputError("\n".join(f"{reading.name} was not read: {reading.unread}" for reading in readings))
    statements = [statement for reading in readings for statement in reading.statements]
    table = statements_table(statements)
    if output:
        write_csv(table, output)
    if as_json:
        show(table, as_json)
    elif statements:
        span = (table["start"].astype("string") + "-" + table["end"].astype("string")).fillna("")
        table = table.assign(
            sign=[_SIGNS[each.sign] for each in statements], notes=list(map(_notes, statements)), span=span
        )
        show(table[["cause", "sign", "effect", "notes", "document", "page", "span", "rule"]])
    for reading in readings:
        progress.note(_receipt(reading))


def _documents(files: tuple[Path, ...]) -> list[Path]:
    from whyfore.reading import SUFFIXES

    paths: list[Path] = []
    for file in files:
        if not file.exists():
            raise InputError(f"{file}: there is no such file. Check its name.")
        inside = (path for path in file.rglob("[!.~]*") if path.is_file()) if file.is_dir() else [file]
        paths += sorted(inside)
    if not paths:
        raise InputError(f"There is nothing to read. Name reports ({' '.join(SUFFIXES)}) or a folder that holds some.")
    return list(dict.fromkeys(paths))


def _notes(statement: Statement) -> str:
    notes = [
        "denied" * statement.negated,
        "hedged" * statement.hedged,
        statement.cause_adjective and f"{statement.cause_adjective} cause",
        statement.effect_adjective and f"{statement.effect_adjective} effect",
        statement.amount and f"by {statement.amount}",
        statement.delay and f"after {statement.delay}",
    ]
    return ", ".join(filter(None, notes))


def _receipt(reading: Reading) -> str:
    if reading.unread:
        return f"{reading.name} was not read: {reading.unread}"
    counts = f"{_counted(len(reading.statements), 'statement')} in {_counted(reading.sentences, 'sentence')}"
    return "; ".join([f"{reading.name}: {counts}", *reading.notes]) + "."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
