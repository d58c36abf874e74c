"""Which letters are next to each other on a keyboard."""

from collections.abc import Sequence

QWERTY = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def neighbours(rows: Sequence[str]) -> dict[str, str]:
    """
    >>> neighbours(QWERTY)["a"]
    'qwsz'
    """
    places = {key: (y, x + 0.4 * y) for y, row in enumerate(rows) for x, key in enumerate(row)}
    return {
        key: "".join(
            other for other, (v, u) in places.items() if other != key and abs(v - y) <= 1 and abs(u - x) <= 1.05
        )
        for key, (y, x) in places.items()
    }


NEXT_TO = neighbours(QWERTY)
