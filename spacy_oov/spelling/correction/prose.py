"""What is not prose, and so is never edited: code, addresses, paths, markup, keys, placeholders and identifiers."""

import re
from collections.abc import Iterable

import numpy as np

from spacy_oov.util.arrays import Array

# These may have spaces inside. Each is bounded, so that an opening without an end costs little.
_LITERAL = re.compile(
    r"""
    ^[ \t]*(```|~~~) [\s\S]*? (?:\1|\Z)                 # a block of code
    | (`+) [^`]{1,400} \2                               # code in backticks
    | <(code|pre|script|style)\b [\s\S]{0,4000}? </\3>
    | </?[A-Za-z!?] [^<>\n]{0,400} >                    # a tag, or <a placeholder>
    | \{ [^{}\n]{0,200} \}                              # a placeholder, or a small object
    | \[\[ [^\[\]\n]{0,200} \]\]
    | ^[ \t]* (?:>>>|\$)[ ] .*                          # a line at a prompt
    | (["']) [\w .-]{1,60} \4 [ ]?: (?=\s*(?:["'\[{\d-]|true|false|null|True|False|None))  # a key
    | \b\w{1,60} [ ] [:+]?==? [ ] \w*                   # an assignment
    | \b\w{1,60} \( [^()\n]{0,100} \)                   # a call
    """,
    re.VERBOSE | re.MULTILINE,
)
# One of these marks a whole run of characters between spaces.
_MARK = re.compile(
    r"""
    [/\\_=@#$%^~|`{}<>]                 # paths, addresses, identifiers, tags and variables
    | \w (?:\.|::?|\(|\[) \w | \w\(     # dotted names, calls and subscripts
    | ^\W{0,2}? (?:--?|\.|:|&) [^\W\d]  # flags, suffixes, roles and entities
    | ^\*\*?\w+[^*]?$                   # *args, but not *emphasis*
    """,
    re.VERBOSE,
)
_RUN = re.compile(r"\S+")


def not_prose(text: str, protected: Iterable[tuple[int, int]] = ()) -> Array:
    """Per character. `protected` spans count as no prose too.

    >>> text = "Run `teh cmd` or a.teh for teh rest"
    >>> "".join(char for char, is_code in zip(text, not_prose(text)) if not is_code)
    'Run  or  for teh rest'
    """
    marked = np.zeros(len(text), dtype=bool)
    runs = (run.span() for run in _RUN.finditer(text) if not run[0].isalpha() and _MARK.search(run[0]))
    for start, end in (*runs, *(match.span() for match in _LITERAL.finditer(text)), *protected):
        marked[start:end] = True
    return marked
