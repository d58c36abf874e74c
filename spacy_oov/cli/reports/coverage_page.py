"""A coverage report as one self-contained web page."""

from importlib.resources import files

import jinja2

from spacy_oov.cli.reports.coverage import Coverage


def render_page(coverage: Coverage, model: str, texts: str) -> str:
    template = files("spacy_oov.cli.reports").joinpath("coverage_page.html").read_text("utf8")
    return jinja2.Template(template, autoescape=True).render(coverage=coverage, model=model, texts=texts)
