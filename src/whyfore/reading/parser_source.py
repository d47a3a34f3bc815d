"""Find the English parser, or fetch it into the user's cache."""

import importlib.util
import shutil
import subprocess
import tempfile
from pathlib import Path

from filelock import FileLock

from whyfore.common import progress
from whyfore.common.errors import InputError, WhyforeError
from whyfore.common.files import cache_folder

NAME, VERSION = "en_core_web_sm", "3.8.0"
RELEASE = f"https://github.com/explosion/spacy-models/releases/download/{NAME}-{VERSION}/{NAME}-{VERSION}.tar.gz"
RELEASE_SHA256 = "14a2f31bc476af87019819ea8c9948fabdfd473a442edd6b1cba62bf0c2c0f55"
_CONDA_CLIENTS = ("micromamba", "mamba", "conda")
_CONDA_SECONDS = 180


class ParserError(WhyforeError):
    """The parser is neither here nor to be had."""


def find_parser(named: str | None = None) -> str:
    """What to hand `spacy.load`: the pipeline named, an installed one, or the cached one, fetched if need be."""
    if named:
        if not Path(named, "config.cfg").is_file() and not (named.isidentifier() and importlib.util.find_spec(named)):
            raise InputError(
                f"The parser {named!r} is neither an installed spaCy pipeline nor a folder that holds one. "
                "Correct it, or leave it out to use the default."
            )
        return named
    if importlib.util.find_spec(NAME):
        return NAME
    home = cache_folder() / f"{NAME}-{VERSION}"
    if not home.is_dir():
        with FileLock(f"{home}.lock"):
            if not home.is_dir():
                _fetch(home)
    return str(home)


def _fetch(home: Path) -> None:
    progress.note(f"Fetching the English parser {NAME} {VERSION} (13 MB) into {home.parent}. This happens once.")
    failures = []
    for route, download in (("conda-forge", _from_conda), ("its makers' release", _from_release)):
        with tempfile.TemporaryDirectory(dir=home.parent) as scratch, progress.task("Fetching the parser"):
            try:
                download(Path(scratch))
                next(Path(scratch).rglob(f"{home.name}/config.cfg")).parent.rename(home)
                return
            except (OSError, ValueError, StopIteration, subprocess.SubprocessError) as error:
                failures.append(f"{route}: {_reason(error)}")
    raise ParserError(
        f"The English parser could not be fetched ({'; '.join(failures)}). Download {RELEASE} on a machine with "
        f"internet, then install it here with: pip install {NAME}-{VERSION}.tar.gz"
    )


def _from_conda(scratch: Path) -> None:
    client = next(filter(None, map(shutil.which, _CONDA_CLIENTS)), None)
    if client is None:
        raise ValueError("no conda client")
    options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    command = [client, "create", *options, "--prefix", str(scratch / "env"), f"spacy-model-{NAME}={VERSION}"]
    subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL, timeout=_CONDA_SECONDS)


def _from_release(scratch: Path) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    pooch.retrieve(RELEASE, f"sha256:{RELEASE_SHA256}", path=scratch, processor=pooch.Untar())


def _reason(error: Exception) -> str:
    if isinstance(error, subprocess.SubprocessError):
        return "the conda client failed"
    if isinstance(error, StopIteration):
        return "the download holds no pipeline"
    return "no connection" if "Connection" in type(error).__name__ else str(error).split(". ")[0]
