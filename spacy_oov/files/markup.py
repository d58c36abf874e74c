"""Which places of a text file are prose, and which are code, addresses or markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html.parser import HTMLParser
from itertools import pairwise

MARKDOWN = (".md", ".markdown", ".mdx", ".rmd", ".qmd")
PAGES = (*MARKDOWN, ".html", ".htm", ".xhtml")
UNREAD = (".rst", ".xml", ".tex", ".adoc")  # markup that we have no parser for

_CODE_ELEMENTS = {"pre", "code", "script", "style", "kbd", "samp", "var", "tt", "textarea", "math", "svg"}
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})(.*)")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n.*?\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_BRACKETS = re.compile(r"\[([^\[\]]+)\]")
_MARK = "\U000f0000"  # of private use, so that no parser gives it a meaning
_MARKED = re.compile(f"{_MARK}(\\d+){_MARK}")


def prose_among(page: str, places: Sequence[int], suffix: str) -> set[int]:
    """Those `places`, in rising order, that a reader of the page sees as prose. Each is inside a word.

    Parsers keep no offsets. So each place gets a mark, and we see which marks come out in prose.

    >>> prose_among("one `two` [six](ten)", [1, 6, 12, 17], ".md")
    {1, 12}
    """
    front_matter = _FRONT_MATTER.match(page) if suffix in MARKDOWN else None
    first = front_matter.end() if front_matter else 0
    edges = [first, *(place for place in places if place > first)]
    marked = "".join(f"{page[start:end]}{_MARK}{end}{_MARK}" for start, end in pairwise(edges)) + page[edges[-1] :]
    names: set[int] = set()
    if suffix in MARKDOWN:
        from markdown_it import MarkdownIt  # only a page needs it

        parser = MarkdownIt().enable("table")
        marked = parser.render(marked)
        found: dict[str, dict[str, object]] = {}
        parser.parse(page[first:], found)
        names = _link_names(page, found.get("references", {}))
    reader = _ProseReader()
    reader.feed(marked)
    reader.close()
    return {int(place) for place in _MARKED.findall("".join(reader.prose))}.intersection(places) - names


def _link_names(page: str, defined: Iterable[str]) -> set[int]:
    """The characters of each use of a link's name, which must stay as its definition has it."""
    from markdown_it.common.utils import normalizeReference

    names = set(defined)
    uses = (use for use in _BRACKETS.finditer(page) if normalizeReference(use[1]) in names or use[1].startswith("^"))
    return {place for use in uses for place in range(*use.span())}


class _ProseReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.prose: list[str] = []
        self._open: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _CODE_ELEMENTS:
            self._open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._open:
            self._open.remove(tag)

    def handle_data(self, data: str) -> None:
        if not self._open:
            self.prose.append(data)


def fenced_lines(lines: Iterable[str]) -> Iterator[bool]:
    """Per line of plain text: is it in a block that someone has fenced off as code?

    >>> list(fenced_lines(["a", "```py", "b", "```", "c"]))
    [False, True, True, True, False]
    """
    opening = ""
    for line in lines:
        fence = _FENCE.match(line)
        yield bool(opening or fence)
        if fence and not opening:
            opening = fence[1]
        elif fence and fence[1].startswith(opening) and not fence[2].strip():
            opening = ""
