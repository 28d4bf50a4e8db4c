"""Make the choices that the user left open: first the layout, then each column's role. Where in doubt, ask."""

from percepcore.io.guess.layout import settle

__all__ = ["settle"]
