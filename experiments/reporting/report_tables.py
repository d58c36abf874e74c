"""The results page's tables, and the papers' figures that stand beside ours."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from experiments.papers.dropped_words import DROPPED, ROWS

Results = dict[str, Any]

_SETS = {
    "EN-RW-STANFORD": "Stanford RW",
    "EN-RG-65": "RG-65",
    "EN-SIMLEX-999": "SimLex",
    "EN-MEN-TR-3k": "MEN",
    "EN-SimVerb-3500": "SimVerb",
    "EN-WS-353-SIM": "WS-Sim",
}
# Prokhorov et al. (2019). Table 1: r / rho on Google News vectors.
_TABLE_1 = {
    "The table alone": ".44 / .45",
    "node2vec alone": ".16 / .16",
    "ALIGN, CCA, 5,000 bridges": ".48 / .48",
    "Additive": ".46 / .48",
    "SemLand": ".48 / .51",
    "Definition LSTM": ".48 / .50",
    "fastText": ".44 / .44",
}
# Table 2: rho.
_TABLE_2 = {
    "ALIGN, CCA, 5,000 bridges": ".88 .37 .66 .39 .69",
    "Additive": ".59 .13 .23 .20 .32",
    "SemLand": ".53 .20 .38 .22 .40",
    "Definition LSTM": ".57 .19 .20 .29 .21",
    "fastText, T = 0": ".80 .32 .76 .21 .73",
    "word2vec, T = 10": ".42 .12 .45 .08 .54",
    "word2vec, T = 20": ".56 .21 .52 .11 .62",
    "word2vec, T = 50": ".63 .24 .62 .15 .69",
    "word2vec, T = 100": ".69 .28 .64 .18 .73",
}
# Table 3: accuracy of the table alone / with ALIGN, at X = 0, 20 and 40.
_TABLE_3 = {
    "ohsumed": ("Ohsumed", "27.8 / 29.3", "16.4 / 25.7", "15.7 / 28.5"),
    "bbc": ("BBC", "96.7 / 96.5", "93.1 / 95.1", "91.0 / 94.5"),
    "sst2": ("SST-2", "80.4 / 80.5", "70.1 / 77.6", "66.1 / 76.2"),
    "pl05": ("PL05", "75.4 / 75.6", "67.2 / 69.9", "63.5 / 68.0"),
    "pl04": ("PL04", "66.2 / 63.7", "59.1 / 58.9", "56.2 / 55.6"),
    "imdb": ("IMDB", "85.4 / 86.8", "71.1 / 79.3", "70.3 / 81.8"),
    "20news": ("20 Newsgroups", "86.5 / 87.0", "67.4 / 80.3", "62.8 / 79.7"),
}
# Larochelle and Bengio (2006): error on all words / on new words, on the full WSJ.
_TAGGERS = {
    "NNet-Table": "4.49 / 35.53",
    "Log-Lin, basic": "3.47 / 14.80",
    "NNet-Func, basic": "3.32 / 14.21",
    "Log-Lin, extended": "3.42 / 12.49",
    "NNet-Func, extended": "3.30 / 11.82",
}


def markdown(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines)


def f(value: float, digits: int = 3) -> str:
    """
    >>> f(0.4567), f(-0.05, 2), f(1)
    ('.457', '-.05', '1.000')
    """
    return f"{value:.{digits}f}".replace("0.", ".", abs(value) < 1)


def under(results: Results, prefix: str) -> Results:
    return {key.removeprefix(f"{prefix}/"): value for key, value in results.items() if key.startswith(f"{prefix}/")}


def seeds(results: Results, prefix: str, *path: str) -> list[float]:
    values = list(under(results, prefix).values())
    for step in path:
        values = [value[step] for value in values]
    return values


def mean(results: Results, prefix: str, *path: str) -> float:
    return float(np.mean(seeds(results, prefix, *path)))


def _spread(values: Sequence[float]) -> float:
    return float(np.std(values, ddof=1)) if len(values) > 1 else 0.0


def percent(results: Results, prefix: str, *path: str, digits: int = 1) -> str:
    """The mean over seeds, and the standard deviation if there are several."""
    values = [100 * value for value in seeds(results, prefix, *path)]
    if not values:
        return "not run"
    return f"{np.mean(values):.{digits}f}" + (f" ± {_spread(values):.{digits}f}" if len(values) > 1 else "")


def span(results: Results, prefix: str, *path: str) -> str:
    """The lowest and the highest over seeds."""
    values = seeds(results, prefix, *path)
    return f"{f(min(values))} to {f(max(values))}"


def _both(scores: dict[str, float], digits: int) -> str:
    return f"{f(scores['pearson'], digits)} / {f(scores['spearman'], digits)}"


def rare_words(*files: Results) -> str:
    rows = [(name, s) for results in files for name, sets in under(results, "rare").items() for s in sets.values()]
    cells = [(name, _both(s, 3), f"{s['coverage']:.1%}", _TABLE_1.get(name, "")) for name, s in rows]
    return markdown(["Method", "r / ρ", "Pairs covered", "The paper's r / ρ"], cells)


def hidden_sets(*files: Results) -> str:
    rows = {name: scores for results in files for name, scores in under(results, "hidden").items()}
    sets = list(next(iter(rows.values())))
    cells = [(name, *(_both(s[key], 2) for key in sets), _TABLE_2.get(name, "")) for name, s in rows.items()]
    return markdown(["Method", *(_SETS.get(key, key) for key in sets), "The paper's ρ"], cells)


def spearman(results: Results, prefix: str, names: dict[str, str] | None = None) -> str:
    rows = {(names or {}).get(key, key): scores for key, scores in under(results, prefix).items()}
    sets = list(next(iter(rows.values())))
    cells = [(name, *(f(scores[key]["spearman"]) for key in sets)) for name, scores in rows.items()]
    return markdown(["", *(_SETS.get(key, key) for key in sets)], cells)


def ablation(results: Results) -> str:
    columns = {"cosine": "Hidden words", "tokens": "Hidden tokens", "definitions": "Dictionary words"}
    columns |= {"tuning": "MTurk-771", "rare": "Stanford RW"}
    keys = [key for key in columns if key in results["nothing"]]
    rows = [(name, *(f(row[key]) for key in keys)) for name, row in results.items() if "cosine" in row]
    return markdown(["Left out", *map(columns.__getitem__, keys)], rows)


def entities(results: Results) -> str:
    columns = [(name, part) for name in ("BC5CDR", "WNUT-17") for part in ("all", "missing")]
    rows = [
        (title, *(percent(results, f"{name}/{who}", part) for name, part in columns))
        for who, title in (("table", "The table alone"), ("ours", "spacy-oov"))
    ]
    return markdown(["", "BC5CDR", "with a missing word", "WNUT-17", "with a missing word"], rows)


def _data_sets(results: Results) -> list[str]:
    return [name for name in _TABLE_3 if under(results, f"{name}/{DROPPED[-1]}/table")]


def dropped(results: Results) -> str:
    rows = [
        (_TABLE_3[name][0], f"{share}%", *(percent(results, f"{name}/{share}/{row}") for row in ROWS), paper)
        for name in _data_sets(results)
        for share, paper in zip(DROPPED, _TABLE_3[name][1:], strict=True)
    ]
    return markdown(
        [
            "Data set",
            "X",
            "The table alone",
            "+ALIGN",
            "spacy-oov",
            "with the recent pack",
            "The paper: alone / +ALIGN",
        ],
        rows,
    )


def won_back(results: Results) -> str:
    """The share of the accuracy lost at the largest X that each method wins back."""
    names = _data_sets(results)
    whole = np.array([mean(results, f"{name}/0/table") for name in names])
    alone, *methods = (
        np.array([np.mean(seeds(results, f"{name}/{DROPPED[-1]}/{row}") or np.nan) for name in names]) for row in ROWS
    )
    lost = whole - alone
    clear = lost > [sum(_spread(seeds(results, f"{name}/{x}/table")) for x in (0, DROPPED[-1])) for name in names]
    rows = [("Points lost", *(f"{100 * value:z.1f}" for value in lost), "", "")]
    for method, accuracies in zip(("+ALIGN", "spacy-oov", "with the recent pack"), methods, strict=True):
        shares = (accuracies - alone) / np.where(clear, lost, np.nan)
        won = (accuracies - alone)[clear].sum()
        totals = [shares[clear].mean(), won / lost[clear].sum()] if clear.any() else [np.nan] * 2
        rows.append((method, *("–" if np.isnan(share) else f"{share:z.0%}" for share in (*shares, *totals))))
    return markdown(["", *(_TABLE_3[name][0] for name in names), "Mean", "Pooled"], rows)


def feature_taggers(results: Results) -> str:
    columns = [(corpus, words) for corpus in ("main", "wsj") for words in ("all", "new")]
    rows = [
        (method, *(percent(results, f"{corpus}/{method}", words, digits=2) for corpus, words in columns), paper)
        for method, paper in _TAGGERS.items()
    ]
    return markdown(
        ["Tagger", "EWT, all", "EWT, new", "WSJ sample, all", "WSJ sample, new", "The paper: all / new"], rows
    )


def neighbours(results: Results) -> str:
    found = results["wsj/NNet-Func, extended/0"]["neighbours"]
    return markdown(
        ["Word", "Nearest"], [(word, " ".join(f"`{other}`" for other in near)) for word, near in found.items()]
    )


def tagger(results: Results) -> str:
    columns = [(test, tokens) for test in ("test", "other") for tokens in ("all", "missing")]
    columns.append(("other", "missing_nouns_merged"))
    rows = [
        (name, *(percent(results, key, *column, digits=2) for column in columns))
        for key, name in (("table", "The table alone"), ("ours", "spacy-oov"))
    ]
    fewer = [1 - (1 - mean(results, "ours", *column)) / (1 - mean(results, "table", *column)) for column in columns]
    rows.append(("Fewer errors", *(f"{share:.1%}" for share in fewer)))
    return markdown(["", "EWT, all", "EWT, missing", "GENIA, all", "GENIA, missing", "The same, NNP as NN"], rows)
