"""The public data that project.yml lists, checked each time it is used.

`spacy project assets` exits 0 after a failed download or checksum, so nothing else would notice.
"""

import hashlib
import tarfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import srsly

from experiments.command import run
from spacy_oov.errors import InputError
from spacy_oov.files.disk import write_whole
from spacy_oov.util.extras import require

PROJECT = Path(__file__).with_name("project.yml")


@cache
def listed() -> dict[str, dict[str, Any]]:
    """Each asset's entry in project.yml, by its path inside the data folder."""
    return {entry["dest"].removeprefix("../assets/"): entry for entry in srsly.read_yaml(PROJECT)["assets"]}


def asset(data: Path, name: str) -> Path:
    """The checked asset `name`, or the user's own file if `name` is not an asset."""
    if name not in listed():
        if not Path(name).exists():
            raise InputError(f"{name} is neither a file nor one of the assets in project.yml. Check the path.")
        return Path(name)
    if "folder" in listed()[name]:
        members(data, name)
    elif hashlib.md5(_present(data, name).read_bytes()).hexdigest() != listed()[name]["checksum"]:
        raise _corrupt(data, name)
    return data / name


def members(data: Path, name: str) -> dict[str, bytes]:
    """The files of an archive's data folder, by their path inside it.

    An archive that a host packs on request has no fixed checksum, so its content is checked instead.
    """
    entry, found = listed()[name], {}
    try:
        with tarfile.open(_present(data, name)) as archive:
            for member in archive:
                parts = member.name.split("/")
                roots = [i for i, part in enumerate(parts) if part in entry["folder"]]
                inside = parts[roots[-1] + 1 :] if roots else []
                # The class folders' files only: not the notes and the unlabelled texts beside them.
                if member.isfile() and len(inside) == entry["depth"] and inside[-2] != "unsup":
                    stream = archive.extractfile(member)
                    assert stream is not None
                    found["/".join(inside)] = stream.read()
    except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
        raise _corrupt(data, name) from error
    found = dict(sorted(found.items()))
    if content_checksum(found) != entry["content_checksum"]:
        raise _corrupt(data, name)
    return found


def content_checksum(files: dict[str, bytes]) -> str:
    return hashlib.md5(b"".join(name.encode() + hashlib.md5(body).digest() for name, body in files.items())).hexdigest()


def nltk_corpus(name: str, part: str = "") -> Any:
    """Some corpora are a module of `part`s."""
    corpus = getattr(require(f"nltk.corpus.{name}" if part else "nltk.corpus", extra="experiments"), part or name)
    try:
        corpus.ensure_loaded()
    except LookupError as error:
        raise InputError(f"nltk cannot find its corpus '{name}'. Run: python -m nltk.downloader {name}") from error
    return corpus


def nltk_file(corpus: str, name: str, folder: Path) -> Path:
    """A copy in `folder` of a file of an nltk corpus. nltk's downloader leaves some corpora zipped."""
    for place in (corpus, f"{corpus}.zip/{corpus}"):
        with (
            suppress(LookupError),
            require("nltk.data", extra="experiments").find(f"corpora/{place}/{name}").open() as stream,
        ):
            write_whole(copy := folder / Path(name).name, stream.read())
            return copy
    raise InputError(f"nltk cannot find its corpus '{corpus}'. Run: python -m nltk.downloader {corpus}")


def _present(data: Path, name: str) -> Path:
    if not (data / name).is_file() and "url" not in listed()[name]:
        raise InputError(f"The asset {data / name} is missing. It has no URL: docs/results.md says how to make it.")
    if not (data / name).is_file():
        raise InputError(
            f"The asset {data / name} is missing. Run `python -m spacy project assets --extra`, "
            f"or name a folder that has it with --vars.data."
        )
    return data / name


def _corrupt(data: Path, name: str) -> InputError:
    return InputError(f"The asset {data / name} is corrupt: its checksum differs. Delete it and fetch it again.")


def verify(data: Path, out: Path) -> None:
    """Check the assets that are required or present, and list them in OUT."""
    names = [name for name, entry in listed().items() if not entry.get("extra") or (data / name).exists()]
    write_whole(out, "".join(f"{asset(data, name)}\n" for name in names))
    print(f"{len(names)} assets are whole")


if __name__ == "__main__":
    run(verify)
