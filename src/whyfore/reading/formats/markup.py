"""HTML and Markdown."""

import re

from whyfore.reading.formats.extract import MOST_MARKUP_MEGABYTES, Extract, check_size, decode

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.*\n)*?---\n")
_BLOCKS = ("p", "div", "li", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "dd", "dt", "section")
_NOT_PROSE = (
    "//head|//script|//style|//nav|//pre|//noscript|//template|//svg|//select|//button|//del|//s|//*[@hidden]"
    "|//*[@role='navigation' or @role='banner' or @role='contentinfo']|//sup[a]"
    "|//footer[not(ancestor::article)]|//header[not(ancestor::article or ancestor::main)]"
)


def read_html(content: bytes) -> Extract:
    """The page's prose, without its menus, scripts, header and footer."""
    check_size(len(content), MOST_MARKUP_MEGABYTES, "it is")
    return Extract(_prose(decode(content)))


def read_markdown(content: bytes) -> Extract:
    """The prose, without code blocks, front matter or the addresses of links."""
    from markdown_it import MarkdownIt

    check_size(len(content), MOST_MARKUP_MEGABYTES, "it is")
    renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    return Extract(_prose(renderer.render(_FRONT_MATTER.sub("", decode(content)))))


def _prose(html: str) -> str:
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    page = lxml.html.etree.fromstring(html.encode(errors="replace") or b" ", parser)
    if page is None:
        return ""
    for element in page.xpath(_NOT_PROSE):
        if element.getparent() is not None:
            element.drop_tree()
    parts = []
    for event, element in lxml.html.etree.iterwalk(page, events=("start", "end")):
        parts.append("\n\n" if element.tag in _BLOCKS else "\n" if (element.tag, event) == ("br", "end") else "")
        parts.append(re.sub(r"\s+", " ", (element.text if event == "start" else element.tail) or ""))
    return re.sub(r" *\n\s*\n\s*", "\n\n", "".join(parts)).strip()
