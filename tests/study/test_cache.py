import os

from whyfore.study import cache
from whyfore.study.cache import Cache, json_stage

TEXT = json_stage("text", str, str)


def read(folder, source, calls, during=lambda: None):
    def compute():
        calls.append(1)
        during()
        return source.read_text()

    return Cache(folder / "cache").result(TEXT, lambda: [source], compute)


def test_a_result_follows_the_content_and_not_the_date(tmp_path):
    source, calls = tmp_path / "input", []
    source.write_text("one")
    status = source.stat()
    assert read(tmp_path, source, calls) == "one"
    source.write_text("two")
    os.utime(source, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert read(tmp_path, source, calls) == "two"
    source.write_text("one")
    assert (read(tmp_path, source, calls), len(calls)) == ("one", 2)


def test_an_input_that_changes_midway_is_not_filed_under_its_old_content(tmp_path):
    source = tmp_path / "input"
    source.write_text("one")
    assert read(tmp_path, source, [], during=lambda: source.write_text("two")) == "two"
    source.write_text("one")
    assert read(tmp_path, source, []) == "one"


def test_a_damaged_entry_or_another_version_is_computed_again(tmp_path, monkeypatch):
    source, calls = tmp_path / "input", []
    source.write_text("one")
    read(tmp_path, source, calls)
    next((tmp_path / "cache" / "text").iterdir()).write_text('"o')
    assert read(tmp_path, source, calls) == "one"
    monkeypatch.setattr(cache, "_code_version", lambda: "next")
    assert (read(tmp_path, source, calls), len(calls)) == ("one", 3)


def test_only_the_latest_entries_are_kept(tmp_path):
    for number in range(10):
        Cache(tmp_path).result(TEXT, lambda number=number: number, lambda: "result")
    assert len(list((tmp_path / "text").iterdir())) == TEXT.kept


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    (tmp_path / "input").write_text("one")
    assert read(tmp_path, tmp_path / "input", []) == "one"
