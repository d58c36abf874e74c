"""A number's value, however it is written."""

import re

NUMBER = r"\d{1,3}(?: 000)+(?!\d)|\d+(?:(?:[.,]|['’](?=\d{3}))\d+)*|(?<![\w.])\.\d+"
_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand
    million""".split()
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR |= {"nine": "ninth", "twelve": "twelfth"}
_VALUES = dict(zip(_CARDINALS, [*range(20), *range(20, 101, 10), 1_000, 1_000_000], strict=True))
_VALUES |= {_IRREGULAR.get(word, re.sub("y$", "ie", word) + "th"): value for word, value in _VALUES.items()}


def _one_of(least: int, most: int) -> str:
    return "(?:" + "|".join(word for word, value in _VALUES.items() if least <= value <= most) + r")\b"


_TENS = rf"(?:{_one_of(20, 90)}(?:[ -]{_one_of(1, 9)})?|{_one_of(0, 19)})"
_HUNDREDS = rf"(?:(?:{_TENS}[ -])?{_one_of(100, 100)}(?:(?: and |[ -]){_TENS})?|{_TENS})"
_WORDS = re.compile(
    rf"\b{_HUNDREDS}(?:[ -]{_one_of(1_000, 10**6)}(?:(?: and |[ -]){_HUNDREDS})?)?(?: point {_one_of(0, 9)})?", re.I
)
_ORDINAL = re.compile(r"(?<=\d)(?:(?<=1)st|(?<=2)nd|(?<=3)rd|th)\b", re.I)
_LETTERS = re.compile("[a-z]+")


def in_digits(text: str) -> str:
    """
    >>> in_digits("twenty-first and 7th of Two Hundred and five")
    '21 and 7 of 205'
    """
    text = _ORDINAL.sub("", text)
    return text if _VALUES.keys().isdisjoint(_LETTERS.findall(text.lower())) else _WORDS.sub(_value_of_words, text)


def _value_of_words(words: re.Match[str]) -> str:
    whole, _, decimal = words[0].lower().partition(" point ")
    total = part = 0
    for value in (_VALUES[word] for word in _LETTERS.findall(whole) if word in _VALUES):
        if value >= 1_000:
            total = part * value
            part = 0
        else:
            part = max(part, 1) * value if value == 100 else part + value
    return f"{total + part}.{_VALUES[decimal]}" if decimal in _VALUES else str(total + part)


def values_of(number: str) -> list[str]:
    """One, unless it is a list or a date.

    >>> [values_of(number) for number in (".50", "2,5", "1,000", "1.000,5", "0,125", "007", "1,2,3")]
    [['0.5'], ['2.5'], ['1000'], ['1000.5'], ['0.125'], ['7'], ['1', '2', '3']]
    """
    grouped = re.fullmatch(r"([1-9]\d{0,2}([ ,.'’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?", number)
    if grouped and (not re.fullmatch(r"\d+\.\d+", number) or number.endswith(".000")):
        parts = [grouped[1].replace(grouped[2], ""), grouped[3] or ""]
    elif len(parts := re.split(r"\D", number)) > 2:
        return [part.lstrip("0") or "0" for part in parts]
    whole = parts[0].lstrip("0") or "0"
    decimals = "".join(parts[1:]).rstrip("0")
    return [f"{whole}.{decimals}" if decimals else whole]
