"""``screen_listeners``: one row for each listener, with flags and their reasons. Nobody is dropped here."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from percepcore.data import Pairs, Test, count, listing
from percepcore.listeners import consistency, rules
from percepcore.listeners.answers import named
from percepcore.listeners.cells import cells_of
from percepcore.listeners.offsets import two_way
from percepcore.listeners.tally import tally_of


@dataclass(frozen=True, eq=False)
class Screening:
    table: pd.DataFrame
    """By listener: ``flagged``, ``reason``, ``answers`` and ``agreement`` (r with the others' mean).

    Ratings add ``offset`` and ``repeat_sd``. Pairs add ``triples``, ``triads``, ``zeta`` and ``repeat_agreement``.
    """
    rules: pd.DataFrame
    """By rule: ``applies``, how many it ``flagged``, and the ``obstacle`` if it does not apply."""
    kendall_u: float
    """The jury's agreement on pairs. NaN for ratings."""
    notes: tuple[str, ...]


def screen_listeners(test: Test) -> Screening:
    test = named(test, "screened")
    cells = cells_of(test)
    answers, agreement = cells.by_listener.sum(cells.answers), consistency.agreement(cells)
    if isinstance(test, Pairs):
        tally, triads = tally_of(test), consistency.circular_triads(test)
        answers, kendall_u = answers / 2, consistency.kendall_u(tally)
        columns = triads.assign(repeat_agreement=consistency.repeat_agreement(tally))
        outcomes = {
            "One answer throughout": rules.one_choice(test),
            "Guessing": rules.guessing(triads, agreement, cells.by_listener.n),
        }
    else:
        kendall_u = np.nan
        columns = {"offset": two_way(cells).offsets, "repeat_sd": consistency.repeat_spread(test)}
        outcomes = {
            "One answer throughout": rules.one_rating(test),
            "MUSHRA hidden reference": rules.hidden_reference(test),
            "MUSHRA mid anchor": rules.mid_anchor(test),
            "BT.500": rules.bt500(test),
        }
    reasons = np.full(cells.shape[0], "", dtype=object)
    for outcome in outcomes.values():
        for position, reason in outcome.reasons.items():
            reasons[position] = f"{reasons[position]} {reason}.".lstrip()
    table = {"flagged": reasons != "", "reason": reasons, "answers": answers.round().astype(int)}
    summary = [(not outcome.obstacle, len(outcome.reasons), outcome.obstacle) for outcome in outcomes.values()]
    notes = []
    if len(brief := test.listeners[answers < np.median(answers) / 2]):
        notes.append(
            f"{count(len(brief), 'listener')} gave under half the usual number of answers ({listing(brief)}). "
            "That alone flags nobody."
        )
    return Screening(
        pd.DataFrame({**table, "agreement": agreement, **columns}, test.listeners),
        pd.DataFrame(summary, pd.Index(list(outcomes), name="rule"), ["applies", "flagged", "obstacle"]),
        kendall_u,
        tuple(notes),
    )
