"""How some models were compared, as a paragraph for the methods section of a paper."""

from collections.abc import Iterator, Mapping
from typing import Any

from evteach.evidence import Comparison, Ranking
from evteach.evidence.effects import SCALES
from evteach.evidence.families.choice import FAMILIES
from evteach.evidence.sample import Sample
from evteach.evidence.verdicts import FEWEST_GROUPS
from evteach.frequencies import Frequency
from evteach.words import counted, listed, number, stated

LINKS = {"normal": "identity", "binomial": "logit", "poisson": "log", "negative_binomial": "log"}
_SPELLED = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine"], 2))
SOURCE = (
    "The method is that of Taper, Lele, Ponciano and Dennis, “Assessing the uncertainty in"
    " statistical evidence with the possibility of model misspecification using a non-parametric"
    " bootstrap”; see also Taper, Lele, Ponciano, Dennis and Jerde (2021, Frontiers in Ecology and"
    " Evolution)."
)


def methods_paragraph(result: Comparison | Ranking, settings: Mapping[str, Any]) -> str:
    """All that a reader needs to judge the analysis, and to repeat it."""
    pairs = result.comparisons if isinstance(result, Ranking) else (result,)
    return " ".join(
        [
            *_models(pairs[0].sample, settings.get("frequency")),
            *_evidence(pairs),
            *_rivals(pairs, settings["independent"]),
            f"The analysis used the Python package evteach {settings['version']}, with the random"
            f" seed {settings['seed']}.",
            SOURCE,
        ]
    )


def _models(sample: Sample, frequency: Frequency) -> Iterator[str]:
    families = [*dict.fromkeys(sample.families.values())]
    names = [
        f"({place}) {fitted}" + (f" ({FAMILIES[sample.families[label]]})" if families[1:] else "")
        for place, (label, fitted) in enumerate(sample.fitted.items(), 1)
        if families
    ] or [*sample.fitted]
    count, kind = _SPELLED.get(len(names), len(names)), "likelihood models"
    if families:
        odds = f", for the odds {sample.outcome}" if families == ["binomial"] else ""
        kind = f"{listed(map(FAMILIES.__getitem__, families))} regression models"
        kind += f" ({LINKS[families[0]]} link{odds})"
    yield f"We compared {count} {kind}: {'; '.join(names)}."
    source = f", counted by the column {frequency} of a frequency table" if frequency else ""
    groups = f" in {sample.n_groups:,} groups by {sample.group}" if sample.is_grouped else ""
    dropped = (
        f", after leaving out {sample.dropped:,} with missing values" if sample.dropped else ""
    )
    yield (
        f"They were fitted by maximum likelihood to the same {sample.n:,} observations{groups}"
        f"{source}{dropped}."
    )
    if sample.n_groups and families:
        how = "with no REML correction" if families == ["normal"] else "by adaptive quadrature"
        own = " for each row" if not sample.is_grouped else ""
        yield f"(1 | {sample.group}) is a normally distributed random intercept{own}, fitted {how}."
    if "negative_binomial" in families:
        yield "The negative binomial variance was μ + μ²/θ, with θ estimated in each fit."
    if any(model.lags for model in sample.models):
        within = " in the same group" if sample.n_groups else ""
        yield f"A lag is the value in an earlier row{within}, and was taken before resampling."


def _evidence(pairs: tuple[Comparison, ...]) -> Iterator[str]:
    first = pairs[0]
    settings, groups = first.settings, first.sample.n_groups
    level = f"{number(100 * first.confidence_level, 6)}%"
    one, other = ("each other model", "best") if pairs[1:] else ("the second model", "first")
    yield (
        f"Evidence was measured by ΔSIC, the Schwarz criterion (SIC, or BIC) of {one} minus that of"
        f" the {other}, with the number of observations as its sample size."
    )
    units = f"the {groups:,} groups whole" if first.sample.is_grouped else "the observations"
    failed = max(each.n_failed for each in pairs)
    yield (
        f"To assess its uncertainty, we resampled {units}, with replacement,"
        f" {counted(settings.n_resamples, 'time')}, and refitted the models"
        + (f", leaving out {counted(failed, 'resample')} in which a fit failed." if failed else ".")
    )
    yield {
        "percentile": f"We report a {level} percentile interval.",
        "calibrated": f"We report a {level} percentile interval, calibrated by resampling each"
        f" resample {counted(settings.n_inner, 'time')}.",
        "centered": f"We report evteach's {level} centered interval: the percentile interval after"
        " the resampled values are shifted to bring their median within 1 of the observed ΔSIC,"
        " and for nested models widened where normal theory reaches further.",
    }[settings.method]
    if len(pairs) > 1:
        yield "The intervals were widened to hold for all pairs of models at once."
    if first.family:
        yield (
            f"Coefficients are given as {SCALES[first.family[0]]}s, with {level} percentile"
            " intervals from the same resamples."
        )
    if groups or (first.family and first.effects_level > first.confidence_level):
        every = groups and settings.method == "centered"
        which = "all intervals" if every else "the coefficients' intervals"
        yield (
            f"To allow for the number of {'groups' if groups else 'observations'}, {which} were"
            f" read at the {number(100 * first.effects_level, 3, apart_from=[100])}% level, which"
            " follows from Student's t."
        )
    yield (
        f"Evidence was called strong if it reached {stated(settings.strong)} for either model, and"
        f" secure if its whole interval reached {stated(settings.marginal)} on that side"
        + (
            f"; with fewer than {FEWEST_GROUPS} groups, none was called secure."
            if 0 < groups < FEWEST_GROUPS
            else "."
        )
    )


def _rivals(pairs: tuple[Comparison, ...], independent: bool) -> Iterator[str]:
    sample, strong = pairs[0].sample, pairs[0].settings.strong
    if independent or not sample.families:
        yield "The models were taken as stated, with no check for further dependence."
        return
    if max(abs(each.evidence) for each in pairs) < strong:
        yield "As no evidence was strong, no rival readings of the data were tried."
        return
    if sample.screened:
        outcome = "" if sample.tried else ", and found no cause to refit the models"
        yield f"We screened the best model's residuals for {listed(sample.screened)}{outcome}."
    if not sample.tried:
        return
    yield (
        f"The models were then refitted{', in turn,' if sample.tried[1:] else ''}"
        f" {listed(rival.how for rival in sample.tried)}; such a rival reading counted if it"
        f" lowered the best model's SIC by {stated(strong)}."
    )
    if overturning := {each.rival.how: 0 for each in pairs if each.rival and each.verdict.withheld}:
        which = "the verdict" if len(pairs) == 1 else "those verdicts"
        yield f"Evidence did not stay strong {listed(overturning)}, so we withheld {which}."
    elif any(each.rivals for each in pairs):
        yield "Strong evidence stayed strong under each that counted."
    else:
        yield "None counted."
