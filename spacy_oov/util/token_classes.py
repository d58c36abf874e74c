"""Tokens that are no words: numbers, dates, URLs, addresses and emoji."""

import re

from spacy_oov.util.text import SYMBOL

_CLASSES = re.compile(
    r"((?:https?://|www\.)\S+|[\w.-]+\.(?:com|org|net|edu|gov|io)(?:/\S*)?)"  # URL
    r"|([\w.+-]+@[\w-]+\.[\w.]+)"  # e-mail address
    r"|(\d{4}[-/.]\d\d?[-/.]\d\d?(?:t[\d:.z+-]+)?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?)"  # date
    r"|(\d\d?:\d\d(?::\d\d)?(?:[ap]m)?)"  # time
    r"|([-+]?\d*(?:[.,]\d+)+)"  # decimal, or thousands
    r"|([-+]?\d+)"  # integer
    rf"|({SYMBOL}+)"  # emoji
)
CLASS_COUNT = _CLASSES.groups


def token_class(form: str) -> int:
    """1 and up, or 0 for an ordinary word."""
    match = None if form.isalpha() else _CLASSES.fullmatch(form)
    return (match.lastindex or 0) if match else 0
