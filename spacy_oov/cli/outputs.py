"""Check where a command is about to write, so that nothing of the user's is lost."""

from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_oov.corpus.reading import corpus_files
from spacy_oov.errors import InputError
from spacy_oov.induction.stored import FIT_FILE
from spacy_oov.util.files import written_aside

# What spaCy and we write in a pipeline's folder, and in a component's.
_VOCAB = {"strings.json", "key2row", "vectors", "vectors.cfg", "lookups.bin"}
_TOP = {"config.cfg", "meta.json", "tokenizer"}
_COMPONENT = {
    FIT_FILE, "cfg", "model", "moves", "patterns", "patterns.jsonl", "trees", "lookups/lookups.bin", "kb/contents",
    "kb/strings.json",
}  # fmt: skip


def check_output(out: Path, inputs: Iterable[Path | str | None], *, force: bool, folder: bool = False) -> None:
    """No output replaces an input, by any name or link. Even with `force`, only a pipeline's folder is replaced."""
    if not out.exists() or (folder and out.is_dir() and not any(out.iterdir())):
        return
    for given in filter(None, inputs):
        path = (
            spacy.util.get_package_path(str(given))
            if str(given).isidentifier() and spacy.util.is_package(str(given))
            else Path(given)
        )
        if out.is_file() and path.exists() and any(map(out.samefile, corpus_files(path))):
            raise InputError(f"{out} is one of this command's inputs. Choose another name for the output.")
    if out.is_dir() and not (folder and (out / "config.cfg").is_file() and (out / "meta.json").is_file()):
        raise InputError(f"{out} is a folder with other things in it. Choose another name.")
    if not force:
        raise InputError(f"{out} exists. Choose another name, or pass --force to replace it.")


def write_pipeline(nlp: Language, out: Path) -> None:
    """Of a folder that is there already, only the old pipeline's own files go."""
    with written_aside(out, _foreign_files(out)) as draft:
        nlp.to_disk(draft)


def _foreign_files(folder: Path) -> list[Path]:
    if not (folder / "config.cfg").is_file():
        return []
    components = spacy.util.load_config(folder / "config.cfg").get("components", {})
    ours = _TOP | {f"vocab/{name}" for name in _VOCAB} | {f"{c}/{name}" for c in components for name in _COMPONENT}
    files = [path.relative_to(folder) for path in folder.rglob("*") if path.is_symlink() or not path.is_dir()]
    return [path for path in files if path.as_posix() not in ours and path.parts[0] != "tokenizer"]
