"""Save a pipeline with an earlier commit, open it with this code, and compare what the two answer.

The fixtures in tests/ are too small to meet every kind of word, so run this before a release, on real text:

python scripts/compare_release.py b5aab48 texts.txt --model en_core_web_lg
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import typer

from spacy_oov.files.texts import read_texts

ROOT = Path(__file__).parents[1]
_TOLERANCE = 2e-3  # of one number in a vector whose length is about 6
_MOST_WORDS, _MOST_JOINED = 12_000, 3_000


def words_of(texts: list[str]) -> list[str]:
    """The texts' own, and pairs of them joined as tags, identifiers and phrases join them."""
    running, rng = [word for text in texts for word in re.findall(r"[#@]?\w+(?:[-'./]\w+)*", text)], random.Random(0)
    starts = (rng.randrange(len(running)) for _ in range(_MOST_JOINED))
    joined = [rng.choice(["_", "_", " ", "-", ""]).join(running[at : at + 2]) for at in starts]
    return list(dict.fromkeys([*list(dict.fromkeys(running))[:_MOST_WORDS], *joined]))


def differences(folder: Path, words: list[str], texts: list[str]) -> int:
    with np.load(folder / "before.npz") as before, np.load(folder / "after.npz") as after:
        total = 0
        for name in before:
            old, new, items = before[name], after[name], words if name.startswith("word") else texts
            differs = old != new if old.dtype.kind == "U" else np.abs(old - new) > _TOLERANCE
            changed = np.flatnonzero(differs.reshape(len(items), -1).any(axis=1)).tolist()
            print(f"{name}: {len(changed):,} of {len(items):,} differ", [items[i][:40] for i in changed[:10]] or "")
            if not name.startswith("fresh"):  # a new text gets the installed release's corrections
                total += len(changed)
        return total


def compare_release(
    commit: str, texts: Path, model: str = "en_core_web_lg", settings: str = '{"revise": true}', folder: str = ""
) -> None:
    """SETTINGS are the component's, as JSON; for 0.1, pass {}. A FOLDER keeps the earlier commit's work."""
    chosen = [text for text in read_texts(texts) if text.strip()]
    with tempfile.TemporaryDirectory() as scratch:
        place, words = Path(folder or scratch).absolute(), words_of(chosen)
        script = [sys.executable, str(ROOT / "scripts" / "record_answers.py"), str(place)]
        if not (place / "before.npz").exists():
            install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", str(place / "release")]
            subprocess.run([sys.executable, "-m", "pip", *install, f"git+{ROOT.as_uri()}@{commit}"], check=True)
            (place / "inputs.json").write_text(json.dumps({"words": words, "texts": chosen}), "utf8")
            earlier = os.environ | {"PYTHONPATH": str(place / "release"), "XDG_CACHE_HOME": str(place / "cache")}
            subprocess.run([*script, "before", model, settings], env=earlier, check=True)
        subprocess.run([*script, "after"], env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
        raise typer.Exit(bool(differences(place, words, chosen)))


if __name__ == "__main__":
    typer.run(compare_release)
