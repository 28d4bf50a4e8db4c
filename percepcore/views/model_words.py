"""A verdict in sentences."""

from percepcore.data import count, listing, quote
from percepcore.data.transforms import TRANSFORMS
from percepcore.sparse import Model, Verdict
from percepcore.sparse.validation import LEAST_R2, LEVEL

WEAK_R2 = 0.5
UNSTEADY = 0.5
NOISY_CEILING = 0.7
LONGEST_EQUATION = 30


def title(model: Model) -> str:
    alpha = model.settings["alpha"]
    kind = {1.0: "Lasso", 0.0: "Ridge"}.get(alpha, f"Elastic net {alpha:g}")
    recipe = " (paper’s recipe)" if model.settings["recipe"] == "paper" else ""
    return f"{kind}{recipe}, {count(len(model.terms), 'term')}"


def answer(verdict: Verdict) -> str:
    terms = list(verdict.model.coefficients.index)
    if not verdict.reliable:
        return f"No reliable model. {_failing(verdict)}"
    grade = "A real but weak model" if verdict.r2 < WEAK_R2 else "A reliable model"
    said = (
        f"{grade}: with {count(len(terms), 'term')} ({listing(terms, 3)}) it explains {verdict.r2:.0%} of the "
        f"differences between held-out stimuli, and typically misses by {verdict.rmse:.3g}."
    )
    if verdict.single_suffices and terms != [verdict.best_single]:
        said += f" One metric does as well: {quote(verdict.best_single)}."
    return said


def advice(verdict: Verdict) -> list[str]:
    model, said = verdict.model, []
    ceiling = verdict.baselines.loc["noise", "r2"]
    if not verdict.reliable:
        helps = [f"more stimuli than these {model.stimuli}, spread widely in what listeners react to"]
        if verdict.fit.pool_size > model.stimuli:
            helps.append(f"a smaller pool than these {verdict.fit.pool_size:,} terms, chosen from what you know")
        helps.append("metrics closer to what listeners attend to")
        if ceiling < NOISY_CEILING:
            helps.append(f"more listeners, since the jury’s own noise caps any model at about {max(ceiling, 0):.0%}")
        said.append(f"What would help: {'; '.join(helps)}.")
        if (single := verdict.baselines.loc["single", "r2"]) > max(verdict.r2, WEAK_R2):
            said.append(
                f"One metric alone does better: {quote(verdict.best_single)}, with a held-out R² of {single:.2f}. "
                "Try allowing 1 term."
            )
        return said
    swaps = verdict.stand_ins.groupby("term", sort=False)["stand_in"]
    if alike := [f"{listing(others, 2)} would do as well as {quote(term)}" for term, others in swaps]:
        said.append(f"A term need not be a cause: {'; '.join(alike[:3])}.")
    steadiness = verdict.frequencies["or_stand_in"].reindex(model.coefficients.index)
    if shaky := list(steadiness.index[steadiness < UNSTEADY]):
        said.append(
            f"Chosen in under half of the resamples, even counting stand-ins: {listing(shaky)}. "
            "Trust the predictions more than this choice of terms."
        )
    if model.settings["recipe"] == "paper" and model.settings["alpha"] and verdict.fit.curve["chosen"].iloc[-1]:
        said.append("The path stopped while the error was still falling. Allow more terms, or use the refit recipe.")
    return said


def equation(model: Model) -> str:
    """With the coding of its factors."""
    said = [model.equation if len(model.terms) <= LONGEST_EQUATION else f"The equation has {len(model.terms):,} terms"]
    for name, seen in model.inputs.items():
        if seen.levels:
            said.append(f"{name} is −1 for {quote(seen.levels[0])} and +1 for {quote(seen.levels[1])}")
    for part in dict.fromkeys(part for term in model.terms for part in term.parts):
        if (part.middle, part.half_range) != (0, 1):
            said.append(f"In a product, {part.input} means ({part.input} − {part.middle:g}) / {part.half_range:g}")
    return ". ".join(said) + "."


def shuffle_result(verdict: Verdict) -> str:
    shuffles = verdict.settings["shuffles"]
    as_good = round(verdict.p_value * (shuffles + 1)) - 1
    return f"{as_good or 'none'} of {shuffles} shuffles of the scores did as well (p = {verdict.p_value:.3f})"


def method(verdict: Verdict) -> str:
    used, model = verdict.settings, verdict.model
    sentences = [
        f"A linear model was fitted to {count(model.stimuli, 'stimulus', 'stimuli')} from a pool of "
        f"{count(verdict.fit.pool_size, 'term')} by the elastic net (Benghanem et al.) with alpha {used['alpha']:g}, "
        "on standardised terms and scores."
    ]
    if used["factors"]:
        sentences.append(f"Factors: {listing(used['factors'], 20)}, with up to {used['interactions']} in one term.")
    if used["transforms"]:
        sentences.append(f"Transforms: {', '.join(TRANSFORMS[key].label for key in used['transforms'])}.")
    signed = {sign: [name for name, given in used["signs"].items() if given == sign] for sign in (1, -1)}
    lists = {"Shortlist": used["only"], "Always included": used["include"], "Banned": used["exclude"]}
    lists |= {"Held positive": signed[1], "Held negative": signed[-1]}
    sentences += [f"{label}: {listing(names, 50)}." for label, names in lists.items() if names]
    folds = f"{used['folds']}-fold cross-validation"
    if used["alpha"] == 0:
        sentences.append(f"All terms were kept, and the penalty was that of the least error in one {folds}.")
    elif used["recipe"] == "paper":
        sentences.append(
            f"As in the paper, the path stopped at {count(used['max_terms'], 'term')}, and the penalty was that of the "
            f"least error in one {folds}."
        )
    else:
        sentences.append(
            f"The path proposed up to {count(used['max_terms'], 'term')}, which were refitted with a light ridge, with "
            f"and without the two weakest. The fewest terms within half a standard error of the least error were "
            f"chosen, by {folds} run {count(used['repeats'], 'time')}."
        )
        if used["standard_first"] and model.audio:
            sentences.append(
                "Band levels and descriptors were used only if, with no more terms, the other metrics did worse by "
                "over one standard error."
            )
    whole = f", keeping each group of {quote(used['groups'])} together" if used["groups"] else ""
    sentences.append(
        f"Lambda was {model.penalty:.4g}. Held-out error comes from {used['outer_folds']} outer folds around the whole "
        f"selection{whole}. The shuffle test compares the least cross-validated error with that of {used['shuffles']} "
        f"shuffles of the scores. A model is called reliable if p is at most {LEVEL} and held-out R² at least "
        f"{LEAST_R2}. The seed was {used['seed']}."
    )
    return " ".join(sentences)


def _failing(verdict: Verdict) -> str:
    if not verdict.model.terms:
        return "No term predicts held-out stimuli clearly better than the mean score does."
    y = verdict.predictions["score"]
    fitted = 1 - ((y - verdict.predictions["fitted"]) ** 2).mean() / y.var(ddof=0)
    start = f"The best fit explains {fitted:.0%} of the differences between the stimuli that it was fitted to, but"
    if verdict.r2 < 0.005:
        return f"{start} none between held-out ones."
    if verdict.p_value > LEVEL:
        return f"{start} that could be luck: {shuffle_result(verdict)}."
    return f"{start} only {verdict.r2:.0%} between held-out ones."
