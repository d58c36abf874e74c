"""Check where a command is about to write, so that nothing of the user's is lost."""

from collections.abc import Iterable
from pathlib import Path

import spacy
import srsly
from spacy.language import Language

from spacy_oov.errors import InputError
from spacy_oov.files.disk import written_aside
from spacy_oov.files.scratch import scratch_folder
from spacy_oov.files.texts import corpus_files
from spacy_oov.pipeline.packaging import NOTICES_FILE
from spacy_oov.sources.table.builtin import SAVED_FILE
from spacy_oov.sources.table.spacy_tables import components_of
from spacy_oov.spelling.correction.standalone import VOCABULARY_FILE
from spacy_oov.training.classifier.model import CLASSIFIER_FILE
from spacy_oov.vectors.stored import FIT_FILE

# What spaCy and we write in a pipeline's folder, and in a component's.
_VOCAB = {"strings.json", "key2row", "vectors", "vectors.cfg", "lookups.bin", SAVED_FILE}
_TOP = {"config.cfg", "meta.json", "tokenizer"}
_COMPONENT = {FIT_FILE, CLASSIFIER_FILE, NOTICES_FILE, VOCABULARY_FILE, "cfg", "model", "moves", "trees"}
_COMPONENT |= {"patterns", "patterns.jsonl", "lookups/lookups.bin", "kb/contents", "kb/strings.json"}


def check_output(out: Path, inputs: Iterable[Path | str | None], *, force: bool, folder: bool = False) -> None:
    """No output replaces an input, by any name or link. Even with `force`, only a pipeline's folder is replaced."""
    _check_writable(out)
    if not out.exists() or (folder and out.is_dir() and not any(out.iterdir())):
        return
    replaced = _pipeline_files(out) if out.is_dir() else [out]
    for given in filter(None, inputs):
        is_package = str(given).isidentifier() and spacy.util.is_package(str(given))
        path = spacy.util.get_package_path(str(given)) if is_package else Path(given)
        if path.exists() and any(file.samefile(read) for read in corpus_files(path) for file in replaced):
            raise InputError(f"{out} is one of this command's inputs. Choose another name for the output.")
    if out.is_dir() and not (folder and (out / "config.cfg").is_file() and (out / "meta.json").is_file()):
        raise InputError(f"{out} is a folder with other things in it. Choose another name.")
    if not force:
        raise InputError(f"{out} exists. Choose another name, or pass --force to replace it.")


def _check_writable(out: Path) -> None:
    """Now, and not after the work is done. It is written beside its place, and then renamed."""
    folder = next(parent for parent in out.resolve().parents or [out] if parent.exists())
    try:
        with scratch_folder(folder):
            pass
    except OSError as error:
        raise InputError(f"Cannot write {out} in {folder}: {error.strerror}. Choose another place.") from error


def write_pipeline(nlp: Language, out: Path, *, only_strings: set[str] | None = None) -> None:
    """Of a folder that is there already, only the old pipeline's own files go.

    spaCy saves every word that it has seen. `only_strings` keeps just those, the table's words and the labels.
    """
    old = set(_pipeline_files(out))
    kept = [path.relative_to(out) for path in _files(out) if path not in old] if old else []
    with written_aside(out, kept) as draft:
        nlp.to_disk(draft)
        if only_strings is not None:
            srsly.write_json(draft / "vocab" / "strings.json", sorted(only_strings | _needed_strings(nlp)))
        # A component may write files that we do not know by name.
        kept[:] = [
            path
            for path in kept
            if not (path.parts[0].split(".")[0] in nlp.component_names and (draft / path).exists())
        ]


def _needed_strings(nlp: Language) -> set[str]:
    strings = nlp.vocab.strings
    keys = getattr(nlp.vocab.vectors, "key2row", {})
    labels = {label for own in nlp.pipe_labels.values() for label in own}
    return labels | {strings[key] for key in keys if key in strings}


def _files(folder: Path) -> list[Path]:
    """With its empty folders, which git needs."""
    return [path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir() or not any(path.iterdir())]


def _pipeline_files(folder: Path) -> list[Path]:
    if not (folder / "config.cfg").is_file():
        return []
    components = components_of(str(folder)) if (folder / "meta.json").is_file() else {}
    ours = _TOP | {f"vocab/{name}" for name in _VOCAB} | {f"{c}/{name}" for c in components for name in _COMPONENT}
    ours |= {f"{component}.json" for component in components}
    inside = ((path, path.relative_to(folder)) for path in _files(folder))
    return [
        path for path, name in inside if (name.as_posix() in ours or name.parts[0] == "tokenizer") and path.exists()
    ]
