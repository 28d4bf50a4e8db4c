"""The bundled studies. All are simulated, and say so."""

from percepcore.examples.jury import jury_example

__all__ = ["jury_example"]
