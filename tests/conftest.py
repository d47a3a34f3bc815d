from pathlib import Path

import pytest
from hypothesis import settings

from whyfore.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """Other people's data, which is read in place and never committed."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the outside data folder ../shared/data is absent")
    return SHARED_DATA


@pytest.fixture
def whyfore_command(capsys):
    """Run the command line in this process; gives the exit code, standard output and standard error."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return (code, *capsys.readouterr())

    return run
