import json

import pytest
import spacy

from spacy_oov import InputError
from spacy_oov.training.data import Dataset
from spacy_oov.training.reading.records import Choices

NLP = spacy.blank("en")
TEXTS = ["it came late", "late and dear", "too dear by far", "a rude and dear driver"]
SEVERAL = [["time"], ["time", "price"], ["price"], ["staff", "price"]]
ENTITIES = [("Ann Lee lives in Bath .", [("Ann Lee", "PER"), ("Bath", "LOC")]), ("We met there .", [])]
WORDS = [sentence.split() for sentence, _ in ENTITIES]
TAGS = [["B-PER", "I-PER", "O", "O", "B-LOC", "O"], ["O"] * 4]
SPANS = [[(0, 7, "PER"), (17, 21, "LOC")], []]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(header, rows):
    return header + "\n" + "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def per_word(pattern, between="\n"):
    sentences = (enumerate(zip(*pair, strict=True), 1) for pair in zip(WORDS, TAGS, strict=True))
    return between.join(
        "".join(pattern.format(i=i, w=word, t=tag, s=number, bare=tag[2:] or "O") for i, (word, tag) in sentence)
        for number, sentence in enumerate(sentences)
    )


def per_sentence(make):
    return [make(text, spans) for (text, _), spans in zip(ENTITIES, SPANS, strict=True)]


@pytest.fixture
def read(write):
    return lambda name, content, **choices: Dataset.read(write(name, content), NLP, Choices(**choices))


def labels_of(data):
    return [(example.text, sorted(example.labels)) for example in data.examples]


def label_studio(text, values):
    return {"data": {"body": text}, "annotations": [{"result": [{"value": value} for value in values]}]}


PAIRS = list(zip(TEXTS, SEVERAL, strict=True))
NAMES = ["time", "price", "staff"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("a.csv", table("text,label", [(t, gap.join(own)) for t, own in PAIRS])) for gap in (";", "|", ", ", "#")),
        ("a.csv", table("text,labels", PAIRS)),
        ("a.csv", table("text,labels", [(text, f"[{', '.join(own)}]") for text, own in PAIRS])),
        ("a.csv", table("text,labels", [(text, "{" + ",".join(own) + "}") for text, own in PAIRS])),
        ("a.json", json.dumps({"text": TEXTS, "labels": SEVERAL})),
        ("a.json", json.dumps({"text": dict(enumerate(TEXTS)), "labels": dict(enumerate(SEVERAL))})),
        ("a.txt", lines({"text": text, "labels": own} for text, own in PAIRS)),
        ("a.csv", table("text,labels", [(text, str(own).replace(",", "")) for text, own in PAIRS])),
        ("a.csv", table("text,label", [(text, {"choices": own}) for text, own in PAIRS])),
        ("a.csv", table("id,text,time,price,staff", [(7, t, *(int(n in own) for n in NAMES)) for t, own in PAIRS])),
        ("a.csv", table("text,time,price,staff", [(t, *("x" * (n in own) for n in NAMES)) for t, own in PAIRS])),
        ("a.csv", table("text,label 1,label 2", [(text, *own, "")[:3] for text, own in PAIRS])),
        ("a.csv", table("text,label", [(text, label) for text, own in PAIRS for label in own])),
        ("a.txt", "".join(" ".join([*(f"__label__{label}" for label in own), text]) + "\n" for text, own in PAIRS)),
        ("a.jsonl", lines({"text": text, "accept": own, "answer": "accept"} for text, own in PAIRS)),
        ("a.jsonl", lines([text, {"cats": {n: n in own for n in NAMES}}] for text, own in PAIRS)),
        ("a.json", json.dumps([label_studio(text, [{"choices": own}]) for text, own in PAIRS], indent=1)),
        ("a.json", json.dumps({"data": [{"sentence": text, "labels": own} for text, own in PAIRS]})),
    ],
)
def test_several_labels(read, name, content):
    data = read(name, content)
    assert data.components == ["textcat_multilabel"]
    assert labels_of(data) == [(text, sorted(own)) for text, own in PAIRS]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", per_word("{w} {t}\n")),
        ("a.txt", "\ufeffA title\r\nword tag\r\n-DOCSTART- O\r\n\r\n" + per_word("{w} {t}\r\n", "\r\n\r\n")),
        ("a.tsv", per_word("{i}\t{w}\t{t}\n")),
        ("a.tsv", per_word("{t}\t{w}\n")),
        ("a.tsv", per_word('"{w}"\t"{bare}"\n')),
        ("a.conll", per_word("{w} NN B-NP {t}\n")),
        ("a.iob2", "# sent_id = 1\n" + per_word("{i}\t{w}\t{t}\t-\tann\n")),
        ("a.bio", per_word("{w}\t{t}\n", "")),
        ("a.txt", per_word("{w}|{t} ")),
        ("a.txt", per_word("en:{w}\t{t}\n")),
        ("a.txt", per_word("{w}\t{t}\n").replace("\tO", "\t0")),
        ("a.conllu", per_word("{i}\t{w}" + "\t_" * 7 + "\tner_tag={t}\n")),
        ("a.csv", table("text,labels", zip(map(" ".join, WORDS), map(" ".join, TAGS), strict=True))),
        ("a.jsonl", lines({"text": " ".join(words), "labels": tags} for words, tags in zip(WORDS, TAGS, strict=True))),
        ("a.json", json.dumps(per_sentence(lambda text, spans: (text, spans)))),
        ("a.jsonl", lines(per_sentence(lambda text, spans: {"text": text, "ents": spans}))),
        ("a.jsonl", lines(per_sentence(lambda text, spans: {"text": text, "annotator": 1} | ({"label": spans} if spans else {})))),
        ("a.json1", lines(per_sentence(lambda text, spans: {"text": text, "annotations": [{"start_offset": a, "end_offset": b, "label": c} for a, b, c in spans]}))),
        ("a.txt", per_word("{w}|NN|{t} ")),
        ("a.csv", "Sentence #,Word,POS,Tag\n" + per_word("Sentence: {s},{w},NN,{t}\n", "")),
        ("a.conllu", per_word("{i}\t{w}" + "\t_" * 7 + "\tSpaceAfter=No|name={t}\n")),
        ("a.jsonl", lines({"tokens": words, "ner_tags": tags} for words, tags in zip(WORDS, TAGS, strict=True))),
        ("a.csv", table("tokens,ner_tags", zip(WORDS, TAGS, strict=True))),
        ("a.jsonl", lines(per_sentence(lambda text, spans: {"text": text, "label": spans}))),
        ("a.csv", table("text,label", per_sentence(lambda text, spans: (text, spans)))),
        ("a.json", json.dumps(per_sentence(lambda text, spans: (text, {"entities": spans})))),
        (
            "a.jsonl",
            lines(per_sentence(lambda text, spans: {"text": text, "answer": "accept", "spans": [{"start": a, "end": b, "label": c} for a, b, c in spans]}))
            + lines([{"text": "Not this", "answer": "reject", "spans": [{"start": 0, "end": 3, "label": "PER"}]}]),
        ),
        (
            "a.jsonl",
            lines(per_sentence(lambda text, spans: {"text": text, "entities": [{"start_offset": a, "end_offset": b, "label": c} for a, b, c in spans]})),
        ),
        (
            "a.json",
            json.dumps([*per_sentence(lambda text, spans: label_studio(text, [{"start": a, "end": b, "labels": [c]} for a, b, c in spans])), {"data": {"body": "Not yet"}, "annotations": []}]),
        ),
    ],
)  # fmt: skip
def test_entities(read, name, content):
    data = read(name, content)
    docs = [data.doc(example, NLP) for example in data.examples]
    assert data.components == ["ner"]
    assert [(doc.text, [(span.text, span.label_) for span in doc.ents]) for doc in docs] == ENTITIES


@pytest.mark.parametrize(
    "content",
    [
        "do\tVB\nn't\tRB\n\n#\tSYM\nit\tPRP\n",
        "\ufeffword tag\r\ndo VB\r\nn't  RB|JJ\r\n\r\n\r\n# SYM\r\nit PRP",
        "VB\tdo\nRB\tn't\n\nSYM\t#\nPRP\tit\n",
        "do/VB n't/RB\n#/SYM it/PRP\n",
        "1-2\tdon't@1\tdo\t_\tAUX\tVB$2\tn't\t_\tPART\tRB$\n1\t#\t_\tSYM\tSYM$2\tit\t_\tPRON\tPRP$".replace("@", "\t_" * 8 + "\n").replace("$", "\t_" * 5 + "\n"),
    ],
)  # fmt: skip
def test_tags(read, content):
    data = read("a.txt", content)
    assert data.components == ["tagger"]
    assert [(e.words, e.tags) for e in data.examples] == [(["do", "n't"], ["VB", "RB"]), (["#", "it"], ["SYM", "PRP"])]


def test_a_multiword_token_is_learned_as_the_tokenizer_gives_it(write):
    rows = ["1-2\tim\t_\t_\t_", "1\tin\t_\tADP\tAPPR", "2\tdem\t_\tDET\tART", "3\tHaus\t_\tNOUN\tNN"]
    (example,) = Dataset.read(
        write("a.conllu", "".join(row + "\t_" * 5 + "\n" for row in rows)), spacy.blank("de")
    ).examples
    assert (example.words, example.tags) == (["im", "Haus"], ["APPR_ART", "NN"])


def test_spans_that_cannot_be_used_are_counted_and_teach_nothing(read):
    data = read(
        "a.jsonl", lines([{"text": "Annie met Bo and Cy", "label": [[0, 3, "A"], [10, 13, "A"], [17, 19, "A"]]}])
    )
    assert +data.skipped == {"spans that do not fall on token boundaries": 1}
    assert [token.ent_iob_ for token in data.doc(data.examples[0], NLP)] == ["", "O", "B", "O", "B"]


def test_answers_to_yes_or_no_questions(read):
    answers = [
        ("a", "x", "accept"),
        ("a", "y", "reject"),
        ("b", "y", "accept"),
        ("c", "x", "reject"),
        ("d", "x", "ignore"),
    ]
    data = read("a.jsonl", lines({"text": text, "label": label, "answer": answer} for text, label, answer in answers))
    assert [data.doc(e, NLP, data.labels).cats for e in data.examples] == [{"x": 1, "y": 0}, {"y": 1}, {"x": 0}]
    data = read("a.jsonl", lines({"text": t, "label": label, "answer": a} for t, label, a in answers if t != "c"))
    assert (data.components, labels_of(data)) == (["textcat"], [("a", ["x"]), ("b", ["y"])])


def test_one_hot_lists_and_spellings(read):
    data = read("a.jsonl", lines({"text": t, "labels": flags} for t, flags in (("a", [1, 0, 0]), ("b", [0, 1, 1]))))
    assert labels_of(data) == [("a", ["0"]), ("b", ["1", "2"])]
    assert labels_of(read("a.csv", "text,label\na,1 0 0\nb,0 1 1\n")) == labels_of(data)
    assert read("a.csv", "label,text\n__label__x,a b\n__label__y,c d\n?,e f\n").labels == ["x", "y"]
    assert len(read("a.csv", "text,label\na,good\nb,very good\nc,bad\nd,very bad\n").labels) == 4
    assert read("a.csv", "text,label\na,1.0\nb,1\nc,2.0\nd,\n").labels == ["1", "2"]
    assert read("a.csv", "text,label\na,Lost  card\nb,lost\u00a0card\nc,C#\nd,'=x\n").labels == [
        "Lost card",
        "C#",
        "=x",
    ]


def test_rasa(read):
    content = "nlu:\n- intent: go\n  examples: |\n    - to [Bath](city)\n- synonym: a\n- intent: stop\n  examples:\n  - text: halt\n"
    assert labels_of(read("nlu.yml", content)) == [("to Bath", ["go"]), ("halt", ["stop"])]


@pytest.mark.parametrize("header", ["", "Msg\tKind\n", "text\tkind\n"])
@pytest.mark.parametrize("names", [("1", "2"), ("question", "label")])
def test_columns_by_number(read, header, names):
    rows = [(text, names[i % 2]) for i, text in enumerate(TEXTS)]
    data = read("a.tsv", header + "".join(f"{text}\t{label}\n" for text, label in rows), text="1", label="2")
    assert labels_of(data) == [(text, [label]) for text, label in rows]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'text,label\na,"Food, drink"\nb,Travel\nc,Food\n', "--separator , for several, or --separator none"),
        ("a.csv", "text,label\na,x y\nb,y z\nc,z x\n", "--separator ' '"),
        ("a.csv", "text,label\na,x+y\nb,x\nc,z+y\nd,z\n", r"--separator \+"),
        ("a.csv", "text,label\nwe met Ann,O O B-X\nit is so,O O O\nwe left,O O O\n", "row 4: 3 tags for 2 words"),
        ("a.iob", "we met Ann\tO O B-X\nit is so\tO O O\n", "its lines hold sentences"),
        ("a.csv", "text,label\na,x/y\nb,x\nc,y\n", "--separator /"),
        ("a.csv", "text,label\na,FOOD#PRICE\nb,FOOD#TASTE\nc,WINE#PRICE\n", "--separator '#'"),
        ("a.csv", "text,label\n" + "".join(f"t {i % 50},{i % 3}\n" for i in range(54)), "--repeats labels"),
        ("a.csv", "text,kind,seen,shared\na b,p,0,1\nc d,q,1,0\n", "--column label=seen,shared.*label=HEADING"),
        ("a.csv", "text,p,q\n" + "a b,0,1\n" * 9 + "c d,?,1\n", "row 11: '.' is in a label's column"),
        ("a.jsonl", '{"text": "a", "x": 1, "y": 0}\n', "line 1: no label.*--column label=x,y"),
        ("a.jsonl", '{"text": "a", "topic": "b", "intent": "c"}\n', "label=topic or --column label=intent"),
        ("a.jsonl", '{"tokens": ["a"], "ner_tags": [3]}\n', "line 1: the tags are numbers"),
        ("a.jsonl", '{"text": "Ann met Bo", "label": [[0, 2, "A"], [8, 9, "A"]]}\n', "do not start and end"),
        ("a.json", '[\n{"text": "a"},\n{"text": }\n]', "line 3: not valid JSON"),
        ("a.tsv", "1\tUni\tB-ORG\tO\n2\tBonn\tI-ORG\tB-LOC\n", "label=3 or --column label=4"),
        ("a.iob", "a O\ncat B-PET\nsat Q-PET\n", "line 3: expected a word and a tag"),
        ("a.pos", "do\tVB\nit\n", "line 2: expected a word and its tag"),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_the_options_decide(read):
    content = 'text,label\na,"Food, drink"\nb,Food\nb,Travel\n'
    assert read("a.csv", content, separator="none", repeats="votes").labels == ["Food, drink", "Food", "Travel"]
    assert labels_of(read("a.csv", content, separator=","))[0] == ("a", ["Food", "drink"])


def test_folders(write):
    folder = write("d/Train/a.txt", "a rail").parents[1]
    write("d/Bus/a.txt", "a road")
    assert Dataset.read(folder, NLP).labels == ["Bus", "Train"]
    write("d/Test/a.txt", "an exam")
    with pytest.raises(InputError, match=r"may be splits.*--column label=folder"):
        Dataset.read(folder, NLP)
    assert len(Dataset.read(folder, NLP, Choices(label="folder")).labels) == 3
    files = [write(f"e/{name}.conll", per_word("{w}\t{t}\n")) for name in "ab"]
    assert len(Dataset.read(files[0].parent, NLP).examples) == 4
