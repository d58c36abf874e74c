"""spaCy, scikit-learn and typer read a function's signature, so settings that are declared once must show there."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def parameters_of(*classes: Any) -> list[inspect.Parameter]:
    """A keyword for each field of some dataclasses."""
    declared = (field for cls in classes for field in fields(cls))
    return [keyword(field.name, field.type, field.default) for field in declared]


def keyword(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def with_keywords(keywords: Iterable[inspect.Parameter]) -> Callable[[F], F]:
    """Show `keywords` in the place of a function's `**` parameter, which receives them."""
    added = list(keywords)

    def decorate(function: F) -> F:
        signature = inspect.signature(function)
        own = [item for item in signature.parameters.values() if item.kind != item.VAR_KEYWORD]
        function.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
        function.__annotations__ |= {item.name: item.annotation for item in added}
        return function

    return decorate
