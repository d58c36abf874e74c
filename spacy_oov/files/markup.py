"""Which lines of a text file are code."""

import re
from collections.abc import Iterable, Iterator

_INDENTED_CODE = (".md", ".markdown", ".mdx", ".rmd", ".qmd", ".rst")
_FENCE = re.compile(r"[\s>]*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,})(.*)")


def code_lines(lines: Iterable[str], suffix: str) -> Iterator[bool]:
    """Per line: is it in a fenced block; or, in Markdown and reStructuredText, in an indented one or the front matter?

    >>> list(code_lines(["a", "```py", "b", "```", "c", "", "    d", "e"], ".md"))
    [False, True, True, True, False, False, True, False]
    """
    closing, may_indent = "", True
    for number, line in enumerate(lines):
        fence = _FENCE.match(line)
        if closing:
            yield True
            is_fence_end = fence and fence[1].startswith(closing) and not fence[2].strip()
            closing = "" if is_fence_end or line.rstrip() == closing else closing
        elif fence or (suffix in _INDENTED_CODE and not number and line.rstrip() == "---"):
            yield True
            closing = fence[1] if fence else "---"
        else:
            is_indented = line.startswith(("   " if suffix == ".rst" else "    ", "\t"))
            is_code = suffix in _INDENTED_CODE and may_indent and is_indented
            yield is_code
            may_indent = is_code or not line.strip() or line.startswith("#")
