import hashlib
import io
import sys
import tarfile
from pathlib import Path
from unittest.mock import Mock

import pytest

from whyfore import WhyforeError
from whyfore.common import progress
from whyfore.reading import ReaderSettings, parser_source, read_text
from whyfore.reading.parser_source import find_parser


@pytest.fixture
def release(serve, tmp_path, monkeypatch):
    """An empty cache, no conda client, and the makers' release served on loopback. Gives the requests made."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        tar.addfile(tarfile.TarInfo("en_core_web_sm-3.8.0/en_core_web_sm/en_core_web_sm-3.8.0/config.cfg"))
    requests = []
    url = serve(lambda request, _: (requests.append(request.path) or 200, {}, archive.getvalue()))
    monkeypatch.setattr(parser_source, "RELEASE", f"{url}/model.tar.gz")
    monkeypatch.setattr(parser_source, "RELEASE_SHA256", hashlib.sha256(archive.getvalue()).hexdigest())
    monkeypatch.setattr(parser_source.importlib.util, "find_spec", lambda _: None)
    monkeypatch.setenv("WHYFORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    return requests


def fake_conda(folder, script):
    (folder / "conda").write_text(f"#!{sys.executable}\nimport pathlib, sys\n{script}")
    (folder / "conda").chmod(0o755)


def test_the_release_is_fetched_once_and_announced_once(release):
    with progress.listening(listener := Mock()):
        assert find_parser() == find_parser()
    assert Path(find_parser(), "config.cfg").is_file()
    assert (len(release), listener.note.call_count) == (1, 1)


def test_a_wrong_checksum_leaves_nothing_and_says_how_to_install(release, monkeypatch, tmp_path):
    monkeypatch.setattr(parser_source, "RELEASE_SHA256", "0" * 64)
    with pytest.raises(WhyforeError, match=r"SHA256.*pip install"):
        find_parser()
    assert not [path for path in (tmp_path / "cache").iterdir() if path.is_dir()]


def test_a_conda_client_comes_before_the_release(release, tmp_path):
    script = """home = pathlib.Path(sys.argv[sys.argv.index("--prefix") + 1], "site-packages", "en_core_web_sm-3.8.0")
home.mkdir(parents=True); (home / "config.cfg").write_text(" ".join(sys.argv))"""
    fake_conda(tmp_path, script)
    assert "--no-deps" in Path(find_parser(), "config.cfg").read_text()
    assert release == []


def test_a_failing_conda_client_falls_back_to_the_release(release, tmp_path):
    fake_conda(tmp_path, "sys.exit(1)")
    assert Path(find_parser(), "config.cfg").is_file()
    assert len(release) == 1


def test_a_named_pipeline_must_exist_and_parse(tmp_path):
    import spacy

    with pytest.raises(WhyforeError, match="neither an installed"):
        read_text("Debt fuels inflation.", ReaderSettings(parser="en_core_web_nope"))
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(WhyforeError, match="a tagger and a parser"):
        read_text("Debt fuels inflation.", ReaderSettings(parser=str(tmp_path)))
