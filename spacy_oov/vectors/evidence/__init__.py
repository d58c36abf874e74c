"""The kinds of evidence. To add one, write its module and list it in `kinds.py`."""
