"""Which letters are next to each other on a QWERTY keyboard."""

ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")

_PLACES = {key: (y, x + 0.4 * y) for y, row in enumerate(ROWS) for x, key in enumerate(row)}

NEXT_TO = {
    key: "".join(other for other, (v, u) in _PLACES.items() if other != key and abs(v - y) <= 1 and abs(u - x) <= 1.05)
    for key, (y, x) in _PLACES.items()
}
