import pandas as pd

RAISES = [
    "Field teams found that conflict causes a large increase in food insecurity.",
    "According to the household survey, conflict increases food insecurity.",
]
LOWERS = "In the northern districts, conflict causes a large decrease in food insecurity."


def test_ten_copies_lose_the_vote_and_widen_the_what_if(tmp_path, whyfore_command):
    edges, widths = {}, {}
    for name, sentences in {"agreed": RAISES, "contested": RAISES + [LOWERS] * 10}.items():
        (tmp_path / name / "reports").mkdir(parents=True)
        for number, sentence in enumerate(sentences):
            (tmp_path / name / "reports" / f"{number}.txt").write_text(f"Bulletin {number}\n\n{sentence}\n")
        (tmp_path / name / "whyfore.toml").write_text('[scenarios.war]\nconflict = { change = "large increase" }\n')
        assert whyfore_command("run", tmp_path / name)[0] == 0
        edges[name] = pd.read_csv(tmp_path / name / "out" / "edges.csv").iloc[0]
        effect = pd.read_csv(tmp_path / name / "out" / "differences.csv").query("concept == 'food insecurity'").iloc[-1]
        widths[name] = effect["q90"] - effect["q10"]
    assert [edge["standing"] for edge in edges.values()] == ["corroborated", "contested"]
    assert 0.55 < edges["contested"]["p_positive"] < 0.75
    assert widths["contested"] > 2 * widths["agreed"]
