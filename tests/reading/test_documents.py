"""Files in each format, made here by other libraries, against what was written into them."""

import json
import pickle
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from whyfore.reading import Reading, documents, read_documents, statements_table
from whyfore.reading.formats import extract, pdf, word

TEXT = "Drought reduces harvests. The weather was mild.\n\nConflict raises the café’s prices.\n"
EDGES = [("drought", "harvests", -1), ("conflict", "café's prices", 1)]


def read(path):
    (reading,) = read_documents([path])
    return reading


def edges(reading):
    return [(each.cause, each.effect, each.sign) for each in reading.statements]


def write_pdf(path, pages, **options):
    """Each page is a list of (x, y, text), drawn in that order, or None for a scan."""
    canvas = Canvas(str(path), pagesize=(600, 800), **options)
    for page in pages:
        if page is None:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, 600, 800)
        for x, y, text in page or []:
            canvas.setFont("Helvetica", 10)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return path


def column(x, top, *lines):
    return [(x, top - 12 * number, line) for number, line in enumerate(lines)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "Note.TXT"
    path.write_text(TEXT, encoding=encoding, newline=newline)
    reading = read(path)
    assert (edges(reading), reading.sentences) == (EDGES, 3)
    assert all(TEXT[slice(*each.span)] == each.sentence and each.document == "Note.TXT" for each in reading.statements)


@pytest.mark.parametrize("interleaved", [False, True])
def test_pdf_columns(tmp_path, interleaved):
    left = column(50, 700, "Drought in the north reduces", "harvests. Conflict along the", "border has raised")
    right = column(320, 700, "food prices. Inflation has", "eroded savings in all the", "towns.")
    lines = [line for pair in zip(left, right, strict=True) for line in pair] if interleaved else left + right
    assert [each.sentence for each in read(write_pdf(tmp_path / "a.pdf", [lines])).statements] == [
        "Drought in the north reduces harvests.",
        "Conflict along the border has raised food prices.",
        "Inflation has eroded savings in all the towns.",
    ]


def test_pdf_headers_hyphens_and_pages(tmp_path):
    bodies = [
        column(
            50,
            200,
            "The year began well, but then below-",
            "average rainfall increased food in-",
            "security. Conflict has",
        ),
        column(50, 700, "raised prices."),
        column(50, 700, "Inflation erodes savings."),
    ]
    pages = [
        [(50, 770, "How aid reduces hunger"), *body, (290, 30, f"Page {n} of 3")] for n, body in enumerate(bodies, 1)
    ]
    reading = read(write_pdf(tmp_path / "a.pdf", pages))
    assert reading.pages == 3
    assert [(each.cause, each.effect, each.sign, each.page) for each in reading.statements] == [
        ("rainfall", "food insecurity", -1, 1),
        ("conflict", "prices", 1, 1),
        ("inflation", "savings", -1, 3),
    ]


def test_scanned_pages_are_named(tmp_path):
    assert "scanned" in read(write_pdf(tmp_path / "a.pdf", [None, None])).unread
    partly = read(write_pdf(tmp_path / "b.pdf", [column(50, 700, "Drought reduces harvests."), None, []]))
    assert edges(partly) == EDGES[:1]
    assert partly.notes == ("passed over page 2: scanned, or a picture with no text",)


def test_an_encrypted_pdf_is_named(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", [column(50, 700, "Drought reduces harvests.")], encrypt="secret")
    assert "encrypted" in read(path).unread


def test_word_paragraphs_tables_and_pages(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Aid reduces hunger."
    document.add_heading("Outlook")
    paragraph = document.add_paragraph("Drought re")
    paragraph.add_run("duces").bold = True
    paragraph.add_run(" harvests.")
    document.add_page_break()
    document.add_table(1, 2).cell(0, 1).text = "Conflict raises the café’s prices."
    document.save(tmp_path / "a.docx")
    reading = read(tmp_path / "a.docx")
    assert edges(reading) == EDGES
    assert [each.page for each in reading.statements] == [1, 2]


def test_html_keeps_the_prose_only(tmp_path):
    (tmp_path / "a.html").write_text(
        """<title>Aid reduces hunger.</title><nav>Aid reduces hunger.</nav><h1>Outlook</h1>
        <p>Drought <b>re</b>duces
        harvests<sup><a href="#1">1</a></sup>.<script>"Aid reduces hunger."</script><!-- Aid reduces hunger. -->
        <ul><li>Conflict raises the caf&eacute;&rsquo;s prices<li>Rain</ul><footer>Aid reduces hunger.</footer>"""
    )
    assert edges(read(tmp_path / "a.html")) == EDGES


def test_markdown_keeps_the_prose_only(tmp_path):
    text = """---\ntitle: Aid reduces hunger.\n---\n# Outlook\n**Drought** reduces [harvests](a.html).
```\nAid reduces hunger.\n```\n| Risk | Note |\n|---|---|\n| High | Conflict raises the café’s prices |\n"""
    (tmp_path / "a.md").write_text(text, encoding="utf-8")
    assert edges(read(tmp_path / "a.md")) == EDGES


FRENCH = "La sécheresse a réduit les récoltes dans le nord du pays et les prix sont en hausse."


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", FRENCH, "French"),
        ("a.txt", "La sequía redujo las cosechas y el conflicto elevó los precios.", "Spanish"),
        ("a.txt", "Die Dürre hat die Ernte verringert und der Preis ist gestiegen.", "German"),
        ("a.txt", "Засуха сократила урожай.", "another language"),
        ("a.txt", "干旱导致粮食减产，冲突推高了价格。", "another language"),
        ("a.txt", "Kuraklık hasadı azalttı, çatışma ise gıda fiyatlarını ciddi biçimde yükseltti.", "another language"),
        ("a.txt", " \n", "empty"),
        ("a.txt", bytes(range(1, 256)), "not text"),
        ("a.txt", b"\x00\x01\x02\xff\x00\x00\x81", "not text"),
        ("a.pdf", "Drought reduces harvests.", "not a PDF"),
        ("a.docx", "Drought reduces harvests.", "not a Word document"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted"),
        ("a.html", "<img src='scan.png'>", "no text"),
        ("a.pptx", "Drought reduces harvests.", "Save it as"),
        ("a.json", "[{", "not valid JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '{"nodes": []}', "whyfore import"),
        ("a.json", '[{"type": "Influence", "subj": {}}]', "statement 1"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_unreadable_file_is_named_and_the_rest_are_read(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (tmp_path / "good.txt").write_text(TEXT, encoding="utf-8")
    bad, good, absent = read_documents([tmp_path / name, tmp_path / "good.txt", tmp_path / "absent.txt"])
    assert reason in bad.unread
    assert (good.unread, edges(good)) == (None, EDGES)
    assert "no such file" in absent.unread


def test_the_english_of_a_bilingual_report_is_read(tmp_path):
    (tmp_path / "a.txt").write_text(f"{FRENCH}\n\n{TEXT}", encoding="utf-8")
    reading = read(tmp_path / "a.txt")
    assert edges(reading) == EDGES
    assert "French" in reading.notes[0]


def test_terse_english_is_not_taken_for_another_language(tmp_path):
    (tmp_path / "a.txt").write_text("El Niño reduces rainfall. La Niña increases floods. Poverty fuels conflict.\n" * 9)
    assert len(read(tmp_path / "a.txt").statements) == 27


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "MOST_PAGES", 1)
    monkeypatch.setattr(word, "MOST_UNPACKED_MEGABYTES", 1)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(3 * extract.MEGABYTE))
    with (tmp_path / "a.txt").open("wb") as sparse:
        sparse.truncate((extract.MOST_MEGABYTES + 1) * extract.MEGABYTE)
    (tmp_path / "b.txt").write_text("the rain and " * 1000 + "\n\nDrought reduces harvests.")
    assert "unpacks to 3 MB" in read(tmp_path / "a.docx").unread
    assert "limit is 200 MB" in read(tmp_path / "a.txt").unread
    assert "2 pages" in read(write_pdf(tmp_path / "a.pdf", [[], []])).unread
    assert "no full stop" in read(tmp_path / "b.txt").notes[0]


def test_indra_statements(tmp_path):
    def event(name, polarity, *adjectives):
        return {"concept": {"name": name}, "delta": {"polarity": polarity, "adjectives": adjectives}}

    evidence = [
        {"text": "One."},
        {"text": "Two.", "annotations": {"obj_polarity": -1}, "epistemics": {"negated": True}},
    ]
    statements = [
        {
            "type": "Influence",
            "subj": event("rain", -1, "sharply"),
            "obj": event("food_price", None),
            "evidence": evidence,
        },
        {"type": "Inhibition", "subj": {"name": "aspirin"}, "obj": {"name": "COX1"}},
        {"type": "Association", "members": []},
    ]
    (tmp_path / "a.json").write_text(json.dumps(statements), encoding="utf-8-sig")
    reading = read(tmp_path / "a.json")
    assert edges(reading) == [("rain", "food price", -1), ("rain", "food price", 1), ("aspirin", "COX1", -1)]
    assert [(s.cause_adjective, s.negated) for s in reading.statements] == [
        ("sharp", False),
        ("sharp", True),
        (None, False),
    ]
    assert "passed over 1" in reading.notes[0]


def test_real_indra_statements(shared_data):
    assert edges(read(shared_data / "delphi" / "indra_statements_format.json")) == [("rainfall", "flooding", 1)]


def test_readings_survive_storage_and_make_a_table(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    reading = read(tmp_path / "a.txt")
    assert (
        Reading.from_json(json.loads(json.dumps(reading.to_json()))) == pickle.loads(pickle.dumps(reading)) == reading
    )
    table = statements_table(reading.statements)
    assert table[["cause", "sign", "start", "end"]].iloc[0].tolist() == ["drought", -1, 0, 25]
    assert list(statements_table([])) == list(table)


def test_every_executor_gives_the_same_readings(tmp_path, monkeypatch):
    paths = [tmp_path / folder / "a.txt" for folder in "xyz"]
    for count, path in enumerate(paths, 1):
        path.parent.mkdir()
        path.write_text(TEXT * count, encoding="utf-8")
    expected = read_documents(paths, root=tmp_path)
    assert [(each.name, len(each.statements)) for each in expected] == [("x/a.txt", 2), ("y/a.txt", 4), ("z/a.txt", 6)]
    with ThreadPoolExecutor(3) as threads:
        assert read_documents(paths, executor=threads, root=tmp_path) == expected
    monkeypatch.setattr(documents, "_BYTES_FOR_A_WORKER", 1)
    monkeypatch.setattr(documents, "core_count", lambda: 2)
    assert read_documents(paths, root=tmp_path) == expected


def test_statements_and_grounding_load_nothing_heavy():
    script = """import sys, whyfore.reading.grounding as g; g.ground(["rain"])
print({"spacy", "pandas", "numpy", "pydantic"} & set(sys.modules))"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
