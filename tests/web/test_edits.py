import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor

from tests.study.conftest import EDGES, SETTINGS, indra
from whyfore import Study

RAIN = {"cause": "rain", "effect": "food prices"}


def test_twenty_clients_at_once_lose_no_edit(serve):
    client, start = serve(), threading.Barrier(20)

    def edit(number):
        start.wait()
        edge = client.edit("set_edge", cause=chr(ord("a") + number) * 7, effect="rain", polarity=1, stamp="")
        saved = client.edit("save_scenario", name=f"plan {number}", levers={"rain": {"set": number}}, stamp="")
        return edge.status_code, saved.status_code

    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(edit, range(20))) == {(200, 200)}

    settings, edges = ((client.folder / name).read_text() for name in ("whyfore.toml", "edges.csv"))
    assert settings.startswith(SETTINGS) and edges.startswith(EDGES)
    assert len(Study.open(client.folder).graph().edges) == 22
    assert [tomllib.loads(settings)["scenarios"][f"plan {n}"]["rain"]["set"] for n in range(20)] == list(range(20))


def test_two_people_flipping_one_edge_do_not_cancel_out(serve):
    client = serve()
    stamp = client.answer("edge", **RAIN)["stamp"]

    codes = [client.edit("flip_edge", **RAIN, stamp=stamp).status_code for _ in range(2)]

    assert codes == [200, 409] and client.answer("edge", **RAIN)["polarity"] == 1
    assert client.edit("set_edge", **RAIN, polarity=-1, stamp="").status_code == 409
    assert client.edit("undo", stamp="Some other edit").status_code == 409
    assert client.edit("undo").json()["status"]["redo"] == "Flip rain → food prices"
    assert (client.folder / "edges.csv").read_text() == EDGES


def test_a_scenario_changed_by_hand_is_shown_and_never_overwritten(serve):
    client = serve()
    [opened], version = client.answer("study")["scenarios"], client.answer("status")["version"]
    (client.folder / "whyfore.toml").write_text(by_hand := SETTINGS.replace("-40%", "-55%"))
    client.until(lambda status: status["version"] != version)

    refused = client.edit("save_scenario", name="drought", levers={"rain": {"set": 1}}, stamp=opened["stamp"])

    assert refused.status_code == 409 and (client.folder / "whyfore.toml").read_text() == by_hand
    assert client.answer("study")["scenarios"][0]["levers"] == {"rain": {"change": "-55%"}}
    assert client.answer("status")["fit"]["number"] == 1


def test_a_file_broken_by_hand_is_reported_until_it_is_mended(serve):
    client = serve()

    (client.folder / "whyfore.toml").write_text(SETTINGS + "[oops")
    broken = client.until(lambda status: status["problem"])

    assert broken["problem"].startswith("whyfore.toml") and not client.answer("forecast", {})["fit"]["current"]
    assert client.get("/briefing").status_code == 503
    (client.folder / "whyfore.toml").write_text(SETTINGS)
    assert client.until(lambda status: not status["problem"])["fit"]["current"]


def test_an_empty_study_can_be_built_up(serve):
    client = serve(dict.fromkeys(["whyfore.toml", "edges.csv", "data/series.csv", "reports/notes.json"]))
    sentence = "Floods raise prices."
    assert "nothing to study yet" in client.answer("status")["problem"] and not client.answer("graph")["concepts"]
    assert client.post("/api/forecast", json={}).status_code == 503

    client.post("/api/files?name=notes.json", content=indra(("floods", "prices", 1, sentence)))
    client.edit("set_edge", cause="floods", effect="prices", polarity=1)
    assert client.settled()["fit"]["current"] and client.answer("forecast", {})["series"][0]["kind"] == "unmeasured"

    client.edit("reject_sentence", sentence=sentence)
    assert client.answer("study")["reports"][0]["used"] == 0
    client.edit("restore_sentence", sentence=sentence)
    assert client.answer("study")["reports"][0]["used"] == 1


def test_the_full_fit_follows_the_quick_one_and_is_kept(serve):
    client = serve(full=True)
    assert client.answer("status")["fit"].items() >= {"number": 2, "kind": "full", "current": True}.items()
    assert Study.open(client.folder).stored_fit().quick is False

    client.edit("flip_edge", **RAIN)
    quick = client.until(lambda status: status["fit"]["current"])
    assert (quick["fit"]["kind"], quick["work"]["kind"]) == ("quick", "full")

    client.edit("undo")
    assert client.settled()["fit"]["kind"] == "full"
    assert client.answer("edge", **RAIN)["row"]["words_mean"] < 0


def test_answers_do_not_wait_for_an_edit_and_say_that_their_fit_is_old(serve, monkeypatch):
    client, started, release = serve(), threading.Event(), threading.Event()

    def slow(*_, **__):
        started.set()
        release.wait(60)
        raise RuntimeError

    monkeypatch.setattr("whyfore.model.fitting.fit", slow)
    client.edit("flip_edge", **RAIN)
    assert started.wait(60)

    edge = client.answer("edge", **RAIN)
    assert edge["polarity"] == 1 and edge["row"] is None and not client.answer("forecast", {})["fit"]["current"]
    release.set()
    assert "The fit failed" in client.settled()["problem"]
