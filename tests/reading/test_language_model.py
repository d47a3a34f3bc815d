import json
import threading

import pytest
from pydantic import ValidationError

from whyfore import WhyforeError
from whyfore.reading import LanguageModelSettings, ReaderSettings, language_model, read_documents, read_text

TEXT = "Markets were calm.\fThe dry year left the farmers’ barns\nhalf empty within two months."
CLAIM = {
    "quote": "left the farmers' barns half empty",
    "cause": "dry year",
    "effect": "barns",
    "sign": -1,
    "delay": "two months",
    "amount": "90%",
}


def reply(*claims, wrapper="{}"):
    content = wrapper.format(json.dumps({"statements": claims}))
    return 200, {}, json.dumps({"choices": [{"message": {"content": content}}]}).encode()


@pytest.fixture
def model(serve, monkeypatch):
    """Settings for a server that gives these replies in turn, then repeats the last. It records requests and waits."""

    def start(*replies, **options):
        def respond(request, body):
            start.requests.append((request.path, request.headers.get("Authorization"), json.loads(body)))
            answer = replies[min(len(start.requests), len(replies)) - 1]
            return answer(body) if callable(answer) else answer

        return ReaderSettings(language_model=LanguageModelSettings(url=f"{serve(respond)}/v1", model="m", **options))

    start.requests, start.waits = [], []
    monkeypatch.setattr(language_model, "sleep", start.waits.append)
    return start


@pytest.mark.parametrize("wrapper", ["{}", "Here it is:\n```json\n{}\n```", "<think>[hm]</think>{}"])
def test_a_claim_becomes_a_statement_with_its_place(model, monkeypatch, wrapper):
    monkeypatch.setenv("TEST_MODEL_KEY", "abc")
    (found,) = read_text(TEXT, model(reply(CLAIM, wrapper=wrapper), key_variable="TEST_MODEL_KEY"))
    assert (found.cause, found.effect, found.sign, found.page) == ("dry year", "barns", -1, 2)
    assert (found.delay, found.amount) == ("two months", None)
    assert TEXT[slice(*found.span)] == TEXT.partition("\f")[2]
    assert [request[:2] for request in model.requests] == [("/v1/chat/completions", "Bearer abc")]


def test_invented_and_malformed_claims_are_dropped_and_counted(model, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    false = [CLAIM | {"quote": "War raised prices."}, CLAIM | {"cause": "war"}, CLAIM | {"sign": 7}, "text", {}]
    (reading,) = read_documents([tmp_path / "a.txt"], model(reply(CLAIM, *false)))
    assert len(reading.statements) == 1
    assert "dropped 5" in reading.notes[0]


def test_rate_limits_errors_and_nonsense_are_retried(model):
    settings = model((429, {"Retry-After": "7"}, b""), (503, {}, b""), (200, {}, b"<html>"), reply(CLAIM))
    assert len(read_text(TEXT, settings)) == 1
    assert model.waits == [7, 2]


def test_a_slow_answer_is_retried(model):
    def slow(_):
        threading.Event().wait(2)
        return reply()

    assert len(read_text(TEXT, model(slow, reply(CLAIM), timeout=0.5))) == 1


def test_passages_with_no_valid_reply_are_noted(model, tmp_path):
    (tmp_path / "a.txt").write_text("Markets were calm. " * 200 + "\n\n" + TEXT, encoding="utf-8")
    (reading,) = read_documents(
        [tmp_path / "a.txt"], model(lambda body: reply(CLAIM) if b"barns" in body else (200, {}, b"{}"))
    )
    assert len(reading.statements) == 1
    assert "1 of 2 passages" in reading.notes[0]


@pytest.mark.parametrize(
    ("answer", "message", "tries"),
    [
        ((401, {}, b""), "Check the key", 1),
        ((307, {"Location": "/elsewhere"}, b""), "Check the address", 1),
        ((429, {}, b""), "last of 2 tries", 2),
        ((200, {}, b"{}"), "never replied with the JSON", 2),
    ],
)
def test_a_server_that_never_helps_is_an_error(model, answer, message, tries):
    with pytest.raises(WhyforeError, match=message):
        read_text(TEXT, model(answer, retries=1))
    assert len(model.requests) == tries


def test_a_missing_key_sends_nothing(model):
    with pytest.raises(WhyforeError, match="not set"):
        read_text(TEXT, model(reply(), key_variable="TEST_UNSET_KEY"))
    assert model.requests == []


def test_it_is_off_unless_named():
    assert ReaderSettings().language_model is None
    with pytest.raises(ValidationError):
        ReaderSettings.model_validate({"language_model": {"model": "m"}})
