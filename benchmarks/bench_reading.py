"""Reading reports, beside spaCy's default pipeline on the same text, which only parses and finds no statement."""

import re
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from functools import partial
from html import escape
from pathlib import Path

import spacy
import trafilatura
from reportlab.pdfgen.canvas import Canvas

from benchmarks.harness import SHARED_DATA, Row, measure, measure_command, report
from whyfore.reading import read_documents, read_text
from whyfore.reading.formats import extract_text
from whyfore.reading.grounding import Concept, Vocabulary, ground
from whyfore.reading.grounding.terms import term_of
from whyfore.reading.parser_source import find_parser

PAGE_CHARACTERS = 3_000


def pages_of(text: str, count: int) -> list[str]:
    """Pages cut from `text`. Each has its own figures and names, so that no cache is met twice."""
    lines = [line for paragraph in re.split(r"\n\s*\n", text) for line in [*textwrap.wrap(paragraph, 100), ""]]
    rows = PAGE_CHARACTERS // 75
    pages = ("\n".join(lines[(page * rows + row) % len(lines)] for row in range(rows)) for page in range(count))
    return [re.sub(r"\d+", lambda found, n=n: str(int(found.group()) + n), page) for n, page in enumerate(pages)]


def write_pdf(path: Path, pages: list[str]) -> None:
    canvas = Canvas(str(path))
    for page in pages:
        text = canvas.beginText(40, 740)
        text.setFont("Helvetica", 10)
        text.textLines(page)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()


def run(pdf_pages: tuple[int, ...] = (20, 200)) -> Iterator[Row]:
    paths = sorted((SHARED_DATA / "reports").glob("*.txt"))
    texts = [path.read_text(encoding="utf-8") for path in paths]
    whole = "\n\n".join(texts)
    default = spacy.load(find_parser())
    default("A warm start."), read_text("Debt fuels inflation.")
    peer = measure(lambda: sum(1 for _ in default.pipe(re.split(r"\n\s*\n", whole))))
    ours = measure(lambda: [statement for text in texts for statement in read_text(text)])
    size, note = f"8 reports, {len(whole.split()):,} words", f"{len(ours.result)} statements; ratio of CPU seconds"
    yield Row(
        "Read reports", "Python", size, ours, "spaCy's default pipeline", peer.cpu_seconds / ours.cpu_seconds, note
    )
    yield Row("Read reports", "command line", size, measure_command("read", *paths, "--json"))

    phrases = [phrase for statement in ours.result for phrase in (statement.cause, statement.effect)]
    term_of.cache_clear()
    vocabulary = Vocabulary([Concept("conflict"), Concept("food insecurity")], ["rain", "price"])
    yield Row("Ground phrases", "Python", f"{len(phrases)} phrases", measure(lambda: ground(phrases, vocabulary)))

    html = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in whole.split("\n\n") * 5)
    html = f"<html><body><article>{html}</article></body></html>"
    extract_text(b"<p>Warm.</p>", ".html")
    peer, ours = measure(lambda: trafilatura.extract(html)), measure(lambda: extract_text(html.encode(), ".html"))
    yield Row(
        "HTML to text", "Python", f"{len(html) // 1000} kB", ours, "trafilatura", peer.cpu_seconds / ours.cpu_seconds
    )

    with tempfile.TemporaryDirectory() as folder:
        for count in pdf_pages:
            write_pdf(path := Path(folder, f"{count}.pdf"), pages_of(whole, count))
            yield Row("Read one PDF", "command line", f"{count:,} pages", measure_command("read", path, "--json"))
        files = [Path(folder, f"{number}.txt") for number in range(8)]
        pages = pages_of(whole, 240)
        for number, file in enumerate(files):
            file.write_text("\f".join(pages[number::8]), encoding="utf-8")
        cost = measure(partial(read_documents, files))
        yield Row(
            "Read a batch", "Python", "8 files, 240 pages", cost, note="in worker processes, whose CPU is not counted"
        )


if __name__ == "__main__":
    report(run((100, 1_000)) if "--long" in sys.argv else run())
