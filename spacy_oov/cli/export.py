"""`spacy-oov export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_oov.cli.shared import Force, Lang, MinConfidence, Model, RestorePruned, check_target, say
from spacy_oov.corpus import read_corpus
from spacy_oov.errors import InputError
from spacy_oov.files import suffix_of, written_aside
from spacy_oov.tables import table_of
from spacy_oov.tools.export import make_standalone, read_word_list, with_rows, wordnet_words
from spacy_oov.tools.pipelines import expand, load
from spacy_oov.tools.vector_files import write_vectors


class Format(StrEnum):
    SPACY = "spacy"
    WORD2VEC = "word2vec"


def export(
    model: Model,
    out: Annotated[Path, Argument(help="A pipeline folder, or a word2vec file: .txt, .vec or .bin, each also .gz.")],
    words: Annotated[Path | None, Option(help="Add rows for these words, one a line.")] = None,
    corpus: Annotated[Path | None, Option(help="Add rows for this text's words.")] = None,
    output_format: Annotated[Format | None, Option("--format", help="By default, OUT's name decides.")] = None,
    restore_pruned: RestorePruned = False,
    min_confidence: MinConfidence = 0.0,
    lang: Lang = "en",
    force: Force = False,
) -> None:
    """Write a plain table, with rows added for WordNet's words or for those of --words or --corpus."""
    as_file = output_format == Format.WORD2VEC if output_format else suffix_of(out) in (".txt", ".vec", ".bin", ".w2v")
    check_target(out, force=force, folder=not as_file)
    wanted = dict.fromkeys(read_word_list(words) if words else [])
    nlp = load(model, lang)
    for tokens in read_corpus(corpus, nlp.vocab.lang, nlp.tokenizer) if corpus else ():
        wanted |= dict.fromkeys(tokens)
    if not wanted and nlp.vocab.lang != "en":
        raise InputError(
            f"WordNet's words are English and the pipeline is in {nlp.vocab.lang}. Pass --words or --corpus."
        )
    vectors = expand(nlp, restore_pruned=restore_pruned, min_confidence=min_confidence)
    original = table_of(nlp)
    table = with_rows(original, vectors, wanted or wordnet_words())
    if as_file:
        write_vectors(table, out)
    else:
        make_standalone(nlp, table)
        with written_aside(out) as draft:
            nlp.to_disk(draft)
    say(f"Wrote {out}, with {len(table.data) - len(original.data):,} new rows.")
