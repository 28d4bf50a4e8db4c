"""The page "Listeners and scores": its answer, its notes and its method."""

from itertools import chain

from percepcore.data import Pairs, Progress, Ratings, Scores, count, quiet, quote
from percepcore.listeners import Effect, Merits
from percepcore.listeners.differences import MAX_PAIRWISE
from percepcore.listeners.effect import LEVEL, TESTS
from percepcore.listeners.scales import SCALES
from percepcore.study.study import Study
from percepcore.views.blocks import Section
from percepcore.views.listeners_findings import Findings, Jury, findings
from percepcore.views.listeners_jury import cluster_parts, listener_parts
from percepcore.views.listeners_scores import answer_parts, difference_parts, p_text, score_parts

INTERVALS = {
    "bootstrap": "{draws:,} resamples of whole listeners (seed {seed})",
    "sandwich": "the large-sample limit of resampling whole listeners",
    "likelihood": "the likelihood, with every choice taken as independent",
}


def answer(found: Findings) -> str:
    effect, scores = found.effect, found.scores
    sentences = [_extremes(scores)]
    if isinstance(effect, Effect) and effect.differ:
        sentences.insert(0, f"The stimuli differ ({p_text(effect.p_value)}).")
    elif isinstance(effect, Effect):
        sentences = [f"The stimuli do not clearly differ ({p_text(effect.p_value)}), so their order may be chance."]
    if found.jury:
        sentences.append(_listeners(found, found.jury))
    return " ".join(sentences)


def _extremes(scores: Scores) -> str:
    values = scores.table["score"]
    if values.min() == values.max():
        return f"Every score is {values.min():.3g}."

    def holders(value: float) -> str:
        names = values.index[values == value]
        return quote(names[0]) + (f" (tied with {len(names) - 1:,} more)" if len(names) > 1 else "")

    meaning = f"; higher is {scores.high_means}" if scores.high_means else ""
    return f"{holders(values.max())} scores highest and {holders(values.min())} lowest{meaning}."


def _listeners(found: Findings, jury: Jury) -> str:
    total, clusters, out = len(jury.screening.table), len(jury.clusters.table), len(found.excluded)
    if total == 1:
        return "There is only one listener."
    flagged = len(set(jury.flagged) - set(found.excluded))
    if out:
        rest = f", of whom {flagged:,} {'is' if flagged == 1 else 'are'} flagged" if flagged else ""
        return f"The scores count {total - out:,} of the {total:,} listeners{rest}."
    flags = (
        f"{count(flagged, 'listener is', 'listeners are')} flagged but still counted"
        if flagged
        else "nobody is flagged"
    )
    return f"The {total:,} listeners form {count(clusters, 'cluster')}; {flags}."


def notes(found: Findings) -> list[str]:
    scores, effect = found.scores, found.effect
    remarks = [*scores.notes, *(effect.notes if isinstance(effect, Effect) else [effect])]
    if isinstance(scores, Merits) and scores.fit_p_value <= LEVEL:
        remarks.append(
            f"One scale does not fully explain the choices (deviance {scores.deviance:,.1f} on {scores.df:,} degrees "
            f"of freedom, {p_text(scores.fit_p_value)}). That is common, and the merit values still sum them up."
        )
    if found.jury and 2 * len(found.excluded) > len(found.jury.screening.table):
        remarks.append("Most listeners are excluded, so the scores speak for a minority of the jury.")
    return remarks


def method(found: Findings) -> str:
    scores, settings = found.scores, found.scores.settings
    if isinstance(found.test, Pairs):
        source = INTERVALS[settings["intervals"]].format(**settings)
        sentences = [
            f"Merit values ({SCALES[settings['method']].name}) were centred on 0, with a tie as half a win each.",
            f"Their 95% intervals come from {source}.",
        ]
    elif isinstance(found.test, Ratings):
        offsets = " and removing each listener's offset (following ITU-T P.913)" if settings["remove_offsets"] else ""
        sentences = [
            f"Each score is the {settings['method']} over listeners, after averaging each listener's repeats{offsets}.",
            "Its 95% interval is from Student's t.",
        ]
    else:
        sentences = ["Scores were read from a summary; a spread that it lacked was derived from those that it gave."]
    if scores.members is not None:
        sentences.append(f"Stimuli were pooled by {quote(settings['pool_by'])}.")
    if found.jury:
        rules, chosen = found.jury.screening.rules, found.jury.clusters.settings
        number = f"{chosen['clusters']} were asked for" if chosen["clusters"] else "their number was chosen by BIC"
        sentences += [
            f"Screening rules applied: {', '.join(rules.index[rules['applies']]) or 'none'}.",
            f"Clusters are from a spherical Gaussian mixture (seed {chosen['seed']}); {number}.",
            f"Excluded: {len(found.excluded):,} of {count(len(found.jury.screening.table), 'listener')}.",
        ]
    if isinstance(found.effect, Effect):
        used = found.effect.settings
        drawn = f" ({used['draws']:,} draws, seed {used['seed']})" if used["draws"] else ""
        sentences.append(f"Whether the stimuli differ was tested on all answers, by {TESTS[used['test']]}{drawn}.")
    if len(scores.table) <= MAX_PAIRWISE and scores.table["se"].count() > 1:
        sentences.append("Pairs of stimuli were compared by t-tests with Benjamini and Hochberg's correction.")
    return " ".join(sentences)


def section(study: Study, progress: Progress = quiet) -> Section:
    found = findings(study, progress)
    makers = score_parts, answer_parts, listener_parts, cluster_parts, difference_parts
    parts = list(chain.from_iterable(make(found) for make in makers))
    remarks = dict.fromkeys([*notes(found), *(item for item in parts if isinstance(item, str))])
    blocks = [item for item in parts if not isinstance(item, str)]
    return Section("Listeners and scores", answer(found), blocks, list(remarks), method(found))
