"""Widgets bound to a group of the study's settings, so that a choice outlives the page, the tab and the server."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from percepcore.study.study import Settings, Study
from percepcore.ui import state


class Controls:
    """Each method draws the widget for one field, and returns its value. Labels and help are Markdown.

    A stored value that no longer fits is shown as its fallback, but stays stored, in case it fits again.
    """

    def __init__(self, group: type[Settings], choose: Callable[..., Study] | None = None) -> None:
        """``choose(study, field=value)`` stores a choice, for a group whose choices change more than themselves."""
        self.group = group
        self._choose = choose or (lambda study, **values: study.choose(group, **values))

    def choice(
        self, field: str, label: str, options: Iterable[Any], help: str, fallback: Any = None, **more: Any
    ) -> Any:
        """A list to pick from. ``options`` are values, or map values to words; either may be users' text."""
        words = _words(options)
        fitting = (self._stored(field), fallback, getattr(self.group(), field), *words)
        value = next((value for value in fitting if value in words), None)
        return self.draw(st.selectbox, field, value, label, list(words), format_func=words.get, help=help, **more)

    def several(self, field: str, label: str, options: Iterable[Any], help: str, **more: Any) -> tuple[Any, ...]:
        words = _words(options)
        value = [item for item in self._stored(field) if item in words]
        return tuple(
            self.draw(st.multiselect, field, value, label, list(words), format_func=words.get, help=help, **more)
        )

    def slider(self, field: str, label: str, low: float, high: float, help: str, **more: Any) -> Any:
        return self.draw(st.slider, field, self._within(field, low, high), label, low, high, help=help, **more)

    def number(self, field: str, label: str, low: float, high: float, help: str, **more: Any) -> Any:
        value = self._within(field, low, high)
        return self.draw(st.number_input, field, value, label, low, high, help=help, required=True, **more)

    def toggle(self, field: str, label: str, help: str, **more: Any) -> bool:
        return self.draw(st.toggle, field, bool(self._stored(field)), label, help=help, **more)

    def text(self, field: str, label: str, help: str, **more: Any) -> str:
        return self.draw(st.text_input, field, self._stored(field), label, help=help, **more)

    def draw(self, widget: Callable[..., Any], field: str, value: Any, *args: Any, **more: Any) -> Any:
        """Any other widget, showing ``value``."""
        key = f"{self.group.KEY}.{field}"
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value

        def store() -> None:
            state.update(self._choose(state.study(), **{field: st.session_state[key]}))

        return widget(*args, key=key, on_change=store, **more)

    def _stored(self, field: str) -> Any:
        return getattr(state.study().get(self.group), field)

    def _within(self, field: str, low: float, high: float) -> float:
        return type(low)(min(max(self._stored(field), low), high))


def _words(options: Iterable[Any]) -> dict[Any, str]:
    return dict(options) if isinstance(options, Mapping) else {option: str(option) for option in options}
