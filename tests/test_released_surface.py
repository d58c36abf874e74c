"""The names that the manual shows. To change or remove one takes an upgrade step in CHANGELOG.md."""

import inspect
import json
import pickle

import spacy
import srsly
import typer

import spacy_oov
from spacy_oov.cli import app
from spacy_oov.sklearn import TextVectorizer
from tests.conftest import ROOT
from tests.toy import toy_texts

SETTINGS = {"sources": None, "min_confidence": 0.0, "restore_pruned": None, "cache_size": 30_000, "seed": 0}
METHODS = {
    "__call__": "doc",
    "pipe": "stream * batch_size",
    "embed": "words",
    "initialize": "get_examples * nlp knowledge corpus wordnet",
    "detach": "",
    "to_bytes": "* exclude",
    "from_bytes": "bytes_data * exclude",
    "to_disk": "path * exclude",
    "from_disk": "path * exclude",
}
ARCHITECTURES = {
    "MultiHashEmbed": "width attrs rows include_static_vectors",
    "StaticVectors": "nO nM * dropout",
    "ConvLSTMClassifier": "filters window_size pool hidden max_length induced nO",
    "FeatureEmbed": "width corpus affixes shape_flags min_count L2",
    "WindowEncoder": "width left right",
}
COMMANDS = {
    "explain": "model words --restore-pruned --lang --json",
    "coverage": "model texts --top --html --lang --json",
    "evaluate": "model files --hide --hidden-words --knowledge --corpus --wordnet --no-wordnet --restore-pruned --lang --seed --json",
    "fit": "model out --knowledge --corpus --wordnet --no-wordnet --restore-pruned --min-confidence --lang --force",
    "export": "model out --words --corpus --format --restore-pruned --min-confidence --lang --force",
    "patch-config": "config out --vectors --force",
    "wordnet": "out --glosses --walks --walk-length --window --dimensions --workers --seed",
}
WORKFLOWS = "wordnet textcat tagger ner all"
VARIABLES = "data model lang textcat_data tagger_train ner_train ner_test"


def takes(function, signature):
    """Does every call that suited `signature` still work?"""
    positional, _, keywords = (part.split() for part in signature.partition("*"))
    found = {name: p for name, p in inspect.signature(function).parameters.items() if name != "self"}
    added = [p for name, p in found.items() if name not in positional + keywords]
    return (
        list(found)[: len(positional)] == positional
        and set(keywords) <= set(found)
        and all(p.default is not p.empty for p in added)
    )


def has(record, keys):
    return set(keys.split()) <= set(record)


def test_the_released_surface(cli, saved, expanded, write):
    assert has(spacy_oov.__all__, "FormatError InputError OOVError OOVVectors TableError")
    errors = [spacy_oov.FormatError, spacy_oov.InputError, spacy_oov.TableError]
    assert all(issubclass(error, spacy_oov.OOVError) for error in errors) and issubclass(spacy_oov.OOVError, ValueError)
    assert SETTINGS.items() <= spacy.Language.get_factory_meta("oov_vectors").default_config.items()
    assert [
        name for name, signature in METHODS.items() if not takes(getattr(spacy_oov.OOVVectors, name), signature)
    ] == []
    assert has(dir(spacy_oov.OOVVectors), "set_error_handler get_error_handler")
    for name, signature in ARCHITECTURES.items():
        assert takes(spacy.registry.architectures.get(f"spacy_oov.{name}.v1"), signature), name
    assert takes(spacy.registry.layers.get("spacy_oov.StaticVectors.v1"), ARCHITECTURES["StaticVectors"])

    nlp = expanded(
        knowledge=[write("terms.csv", "term,synonyms\nzork,trumpet\n")],
        corpus=write("t.txt", "violin blick piano\n" * 3),
    )
    doc = nlp("kitten KITTEN numbat zork blick kittten \n")
    assert [token._.oov_source for token in doc] == ["table", "variant", "wordnet", "terms", "corpus", "features", None]
    assert [token._.oov_confidence for token in (doc[0], doc[1], doc[-1])] == [1, 1, 0]

    commands = typer.main.get_command(app).commands
    for name, flags in COMMANDS.items():
        assert has([flag for p in commands[name].params for flag in (*p.opts, *p.secondary_opts)], flags), name
    (word,) = json.loads(cli("explain", saved, "numbat", "--json"))
    assert has(word, "word source confidence nearest senses evidence")
    assert has(word["senses"][0], "source id weight lemmas") and has(word["evidence"][0], "name weight nearest")
    report = json.loads(cli("coverage", saved, write("t.txt", "numbat"), "--json"))
    assert has(report, "tokens types missing sources note commonest")
    assert has(report["missing"], "tokens types token_share type_share")
    assert has(report["commonest"][0], "word count source confidence neighbours")
    pairs = write("p.tsv", "kitten\trabbit\t9\nkitten\tguitar\t1\nviolin\tpiano\t8\n")
    scores = json.loads(cli("evaluate", saved, pairs, "--json"))
    assert has(scores["hidden_words"], "words cosine recall_at_10 confidence_spearman")
    for when in ("before", "after"):
        assert has(scores["similarity"][str(pairs)][when], "pearson spearman coverage")
    assert has(scores["hidden_words"]["cosine"], "value low high")

    project = srsly.read_yaml(ROOT / "project.yml")
    assert has(project["workflows"], WORKFLOWS) and has(project["vars"], VARIABLES)


METHODS_2 = {
    spacy_oov.load: "model * lang settings",
    spacy_oov.Embedder.embed: "words",
    spacy_oov.Embedder.lookup: "words",
    spacy_oov.Embedder.explain: "word",
    spacy_oov.Embedder.most_similar: "queries n among * spelling",
    spacy_oov.OOVVectors.most_similar: "queries n among * spelling",
    spacy_oov.OOVVectors.initialize: "get_examples * donors recent",
    TextVectorizer.__init__: "model * lang context weighted normalize revise knowledge",
    TextVectorizer.fit: "X y",
    TextVectorizer.transform: "X",
    TextVectorizer.get_feature_names_out: "input_features",
}
REVISE = "--revise --no-revise --revise-only"
COMMANDS_2 = {
    "explain": f"{REVISE} --no-restore-pruned",
    "coverage": REVISE,
    "evaluate": f"{REVISE} --donor --recent --no-recent",
    "fit": f"{REVISE} --donor --recent --no-recent",
    "export": REVISE,
    "patch-config": f"{REVISE} --context",
    "pack": "source out --name --most-words --dimensions --lang --force",
    "similar": f"model queries --top -n --among --spelling --restore-pruned {REVISE} --lang --json",
}


def test_the_functions_and_settings_of_0_2(saved):
    assert has(spacy_oov.__all__, "Embedder load __version__")
    assert [function for function, signature in METHODS_2.items() if not takes(function, signature)] == []
    defaults = {name: spacy.Language.get_factory_meta(name).default_config for name in ("oov_vectors", "oov_context")}
    assert {"revise": False, "memory_map": False}.items() <= defaults["oov_vectors"].items()
    assert defaults["oov_context"]["weighted"] is True
    for name in ("MultiHashEmbed", "StaticVectors"):
        assert takes(spacy.registry.architectures.get(f"spacy_oov.{name}.v2"), ARCHITECTURES[name])
    assert takes(spacy.registry.layers.get("spacy_oov.StaticVectors.v2"), ARCHITECTURES["StaticVectors"])
    parameters = "model lang context weighted normalize knowledge corpus wordnet donors recent revise memory_map"
    assert has(TextVectorizer(saved).get_params(), f"{parameters} {' '.join(SETTINGS)}")
    assert pickle.loads(pickle.dumps(TextVectorizer(saved).fit(["a"]))).n_features_out_ == 48

    embedder = spacy_oov.load(saved, revise=["typos", "own", "weak"], memory_map=True, **SETTINGS)
    assert has(vars(embedder.lookup(["numbat"])), "vectors sources confidences corrections")
    assert has(vars(embedder.explain("numbat")), "word source confidence nearest senses evidence correction")
    for among in (None, ["badger", "guitar"]):
        match = embedder.most_similar(["numbat"], 1, among)[0][0]
        assert match == (match.term, match.score) and match._asdict() == {"term": match[0], "score": match[1]}


def test_the_attributes_and_commands_of_0_2(cli, saved, write):
    nlp = spacy.load(saved, config={"components.oov_vectors.revise": True})
    nlp.add_pipe("oov_context")
    doc = nlp("violin piano concert (VPC) thundder walruslike")
    assert [token._.oov_correction for token in doc[-2:]] == ["thunder", None]
    assert (doc[4]._.oov_long_form.text, doc[0]._.oov_long_form, doc[-1]._.oov_source) == (
        doc[:3].text,
        None,
        "revised",
    )
    assert all((item._.oov_vector == item.vector).all() for item in (doc, doc[:2], doc[4]))
    assert isinstance(nlp.get_pipe("oov_vectors").embedder, spacy_oov.Embedder)

    commands = typer.main.get_command(app).commands
    for name, flags in COMMANDS_2.items():
        assert has([flag for p in commands[name].params for flag in (*p.opts, *p.secondary_opts)], flags), name
    assert has(json.loads(cli("explain", saved, "numbat", "--json"))[0], "correction")
    report = json.loads(cli("coverage", saved, write("t.txt", "numbat"), "--json"))
    assert has(report, "revised commonest_revised") and has(report["commonest"][0], "correction")
    (result,) = json.loads(cli("similar", saved, "numbat", "--json"))
    assert has(result, "query matches") and has(result["matches"][0], "term score")


METHODS_4 = {
    spacy_oov.assist: "nlp * protect min_confidence",
    spacy_oov.Embedder.index: "terms * columns seed",
    spacy_oov.TermIndex.search: "queries n min_score * spelling",
    spacy_oov.TermIndex.add: "terms * columns",
    spacy_oov.TermIndex.save: "path",
    spacy_oov.TermIndex.load: "path embedder",
    spacy_oov.OOVVectors.initialize: "get_examples * columns add",
    TextVectorizer.__init__: "model * protect columns",
}
COMMANDS_4 = {
    "correct": "model texts --out --protect --min-confidence --column --lang --json --force",
    "index": f"model terms out --column --seed --lang --force {REVISE}",
    "train": f"model data out --dev --seed --steps --plain --column --lang --force --knowledge --corpus {REVISE}",
    "convert": "data out --test --seed --column --lang --force",
    "evaluate": "--assist --top --column",
    "fit": "--add --assist --column",
}
FACTORIES_4 = {
    "oov_vectors": "protect",
    "oov_assist": "protect min_confidence",
    "oov_textcat": "threshold scorer",
    "oov_textcat_multilabel": "threshold scorer",
}
ARCHITECTURES_4 = {
    "MultiHashEmbed.v3": "width attrs rows include_static_vectors * context word_dropout",
    "CharacterEmbed.v1": "width rows nM nC include_static_vectors * context",
    "StaticVectors.v3": "nO * dropout context",
}


def test_the_names_of_0_3_and_0_4(saved):
    assert has(spacy_oov.__all__, "assist TermIndex")
    assert [function for function, signature in METHODS_4.items() if not takes(function, signature)] == []
    commands = typer.main.get_command(app).commands
    for name, flags in COMMANDS_4.items():
        assert has([flag for p in commands[name].params for flag in (*p.opts, *p.secondary_opts)], flags), name
    for name, settings in FACTORIES_4.items():
        assert has(spacy.Language.get_factory_meta(name).default_config, settings), name
    assert all(map(spacy.Language.has_factory, ("oov_lemmas", "oov_norms")))
    for name, signature in ARCHITECTURES_4.items():
        assert takes(spacy.registry.architectures.get(f"spacy_oov.{name}"), signature), name

    embedder = spacy_oov.load(saved)
    index = embedder.index({7: "badger"})
    assert isinstance(index, spacy_oov.TermIndex) and len(index) == 1 and isinstance(embedder.fit_id, str)
    assert index.search(["badger"])[0][0]._asdict() == {"id": 7, "term": "badger", "score": 1.0}
    doc = spacy.load(saved)("the thundder")
    assert [item._.oov_corrected for item in (doc, doc[1:], doc[1])] == ["the thunder", "thunder", "thunder"]


COMMANDS_5 = {
    "predict": "model texts --out --min-score --component --column --json --force",
    "train": "--review --html --json --separator --repeats",
    "evaluate": "--review --html --separator --repeats --force",
    "convert": "--separator --repeats",
    "similar": "--queries --out --min-score --column --force",
}


def test_the_names_of_0_5(cli, plain_model, write, tmp_path):
    commands = typer.main.get_command(app).commands
    for name, flags in COMMANDS_5.items():
        assert has([flag for p in commands[name].params for flag in (*p.opts, *p.secondary_opts)], flags), name

    data = write("t.csv", "text,label\n" + "".join(f"{text},{topic}\n" for text, topic in toy_texts(80)))
    model = tmp_path / "model"
    cli("train", plain_model, data, model, "--no-wordnet", "--review", tmp_path / "review.csv")
    assert has((tmp_path / "review.csv").read_text("utf-8-sig").split()[0].split(","), "text label predicted score")
    assert "threshold" in spacy.load(model).pipeline[-1][1].cfg
    cli("predict", model, write("new.jsonl", '{"text": "violin piano"}'), "--out", tmp_path / "o.jsonl")
    assert has(json.loads((tmp_path / "o.jsonl").read_text("utf8")), "text predicted score")


COMMANDS_6 = {
    "terms": "model texts --like --unlike --top --label --out --column --json --force",
    "train": "--keep --terms --blanks --offsets --keep-rows",
    "fit": "--keep-rows --context",
    "evaluate": "--out --blanks --offsets",
}


def test_the_names_of_0_6():
    commands = typer.main.get_command(app).commands
    for name, flags in COMMANDS_6.items():
        assert has([flag for p in commands[name].params for flag in (*p.opts, *p.secondary_opts)], flags), name
    assert takes(spacy_oov.Embedder.terms, "texts like unlike top")
    assert spacy.Language.has_factory("oov_ner")
    assert spacy.tokens.Span.has_extension("oov_score") and spacy.tokens.Token.has_extension("oov_correction_chance")
