"""What headers mean. A pattern matches a whole header, once that is reduced to plain words by ``plain``."""

import re
import unicodedata

TAG = r"(?: ?(?:id|uid|uuid|name|no|nr|number|num|code|label|key|index|idx))?"
LISTENER = (
    r"listener|subject|subj|participant|assessor|rater|judge|juror|panell?ist|respondent|worker|annotator|evaluator"
    r"|observer|voter|user|person|tester|vp|proband|teilnehmer|horer|versuchsperson|auditeur|sujet|oyente|sujeto"
)
AVERAGE = r"mean|average|avg|mittelwert|mittel|moyenne|media|promedio"
RATING = r"rating|score|vote|grade|response|answer|judge?ment|opinion|bewertung|urteil|wertung|puntuacion"
OPINION = r"[dc]?mos|subjective|subj|mushra|sdg|merit|jury|human|listeners?|panel|ground truth"
PERCEPT = r"annoyance|(?:un)?pleasantness|preference|liking|quality|naturalness|acceptability|lastigkeit"
SIDE = r"(?:stimulus|stim|sound|item|sample|file|audio|system|model|condition|option|object|player|method|clip|version)"
SPREAD = {
    "lower": r"(?:95 )?(?:ci ?)?(?:95 )?(?:lower|low|lo|lb|lcl|ll)(?: 95)?(?: (?:bound|limit|ci|cl))?(?: 95)?|ci min",
    "upper": r"(?:95 )?(?:ci ?)?(?:95 )?(?:upper|high|hi|up|ub|ucl|ul)(?: 95)?(?: (?:bound|limit|ci|cl))?(?: 95)?|ci max",
    "ci": r"(?:half width )?(?:95 )?(?:ci|ki|ic|conf(?:idence)?(?: ?int(?:erval)?)|interval|konfidenzintervall|moe)"
    r"(?: 95)?(?: (?:half|full))?(?: ?width)?|95 confidence|confidence 95|half ?width|margin of error",
    "se": r"sem?|s e(?: m)?|(?:std|standard|st) ?err(?:or)?(?: of(?: the)? mean)?|standardfehler",
    "sd": r"sd|s d|std|(?:std|standard|st) ?dev(?:iation)?|sos|sigma|standardabweichung|stabw|ecart type",
    "n": r"n|count|anzahl|freq(?:uency)?|sample size|(?:(?:n|num|no|number)(?: of)? ?)?"
    r"(?:votes|ratings|listeners|subjects|raters|participants|answers|responses)|(?:vote|rating) count",
}

# The first that matches counts.
MEANINGS = {
    "comment": r"(?:.* )?(?:comments?|remarks?|notes|feedback|kommentar|bemerkung(?:en)?|commentaires?)(?: .*)?",
    "email": r"(?:.* )?(?:e ?mail|mail)(?: .*)?",
    "person": r"(?:.* )?(?:(?:first|last|full|sur|your|nick|family|given|vor|nach) ?name|initials)(?: .*)?",
    "private": r"(?:.* )?(?:age|gender|sex|birth\w*|old are you|years|experience|expertise|occupation|country|phone"
    r"|address|consent|hearing|headphones|nationality|native|musician|ip ?address|latitude|longitude|alter"
    r"|geschlecht|browser|user ?agent)(?: .*)?|progress|finished|status|last ?page|seed|total (?:score|points)",
    "time": r"(?:.* )?(?:time ?stamp|date|datetime|zeitstempel|horodateur|marca temporal|datum|elapsed)(?: .*)?|rt(?: m?s)?"
    r"|(?:start|end|submit|completion|response|reaction|rating|choice|listening|answer|run|work|decision) ?"
    r"(?:time|date|duration)(?: .*)?|(?:created|submitted|started|updated)(?: at)?|duration in seconds|time (?:taken|spent).*",
    "clock": r"(?:time|zeit|duration)(?: (?:in )?(?:m?s|sec|seconds|min))?",
    "listener": rf"(?:test )?(?:{LISTENER})s?{TAG}|session uu?id|uuid|pid|prolific p?id|response ?id",
    "stimulus": rf"(?:(?:test|audio|sound|wav|short|deg|degraded) ?)?(?:stimulus|stimuli|stim|sound|file|sample|clip|wav"
    rf"|audio|utterance|utt|signal|recording|gerausch|klang|reiz|datei|son|sonido|estimulo|fichier)s?"
    rf"(?: ?(?:file|path|url))?{TAG}|(?:file ?)?path(?: deg)?|url|deg",
    "condition": rf"(?:test )?(?:system|sys|condition|cond|con|codec|model|method|algorithm|treatment|processing|product"
    rf"|variant|version|prototype|device|vehicle|car|loudspeaker|hrc|bedingung)s?{TAG}",
    "item": rf"(?:test )?(?:item|trial|page|excerpt|song|track|sentence|scene|source|src|content|speaker|talker)s?{TAG}",
    "programme": rf"(?:program(?:me|m)?(?: material)?|progmat|material){TAG}",
    "attribute": rf"(?:rating )?(?:attribute?|task|question|scale|criterion|dimension|aspect|test|experiment){TAG}",
    "repeat": rf"(?:rep|repet|repeat|repetition|replicate|replication|run|round|session|block|take|day|phase|part|order"
    rf"|position|presentation(?: order)?|trial (?:order|type)|wiederholung|durchgang){TAG}",
    "metric": rf"(?:metric|measure|feature|predictor|variable|indicator|descriptor|parameter|metrik)s?{TAG}",
    "name": r"names?|label|title|nom|nombre|bezeichnung",
    "id": r"id|uid|key|code|no|nr|num|number|index|idx|row|rank|#|unnamed \d+",
    "wins_a": r"(?:wins?|count|votes|n) ?(?:a|1|left|first)|(?:a|left|first) (?:wins|votes|count)",
    "wins_b": r"(?:wins?|count|votes|n) ?(?:b|2|right|second)|(?:b|right|second) (?:wins|votes|count)",
    "a": rf"(?:{SIDE} ?)?(?:a|left|first)(?: {SIDE})?{TAG}|{SIDE} ?(?:1|i)",
    "b": rf"(?:{SIDE} ?)?(?:b|right|second)(?: {SIDE})?{TAG}|{SIDE} ?(?:2|j)",
    "winner": rf"(?:winner|won|win|better|preferred|chosen|selected|gewinner|sieger)(?: {SIDE})?{TAG}",
    "loser": rf"(?:loo?ser|lost|lose|worse|rejected|not (?:chosen|preferred|selected)|verlierer)(?: {SIDE})?{TAG}",
    "choice": r"choice|selection|outcome|decision|pick|wahl|choix",
    **SPREAD,
    "statistic": r"median|mode|min|max|minimum|maximum|variance|var|total|sum|summe|iqr|range|q [13]|ci 9[09]|9[09] ci",
    "average": AVERAGE,
    "score": rf"(?:(?:{AVERAGE}|{RATING}|overall|true|observed|listening test) )*(?:{OPINION}|(?:{AVERAGE}) (?:{RATING}))"
    rf"(?: (?:{AVERAGE}|{RATING}|{OPINION}|value|lqs|overall))*|(?:{RATING}) (?:{AVERAGE})|mean opinion score",
    "rating": rf"(?:{RATING})s?(?: value)?(?: \d+ (?:to )?\d+)?|note",
    "percept": rf"(?:(?:{AVERAGE}|{OPINION}|overall|perceived|rated) )*(?:{PERCEPT})(?: (?:{RATING}|{AVERAGE}))?",
    "value": r"value|val|result|wert|valeur|valor|prediction|predicted|pred",
}
HEADER = re.compile("|".join(f"(?P<{meaning}>{pattern})" for meaning, pattern in MEANINGS.items()))

PERSONAL = ("email", "person", "name")
NEVER_KEPT = ("comment", "email", "person", "private", "time")
"""Questionnaire columns."""

VOTE_SLOT = re.compile(rf"(?:{RATING}) (\d+)")
VOTER_SLOT = re.compile(rf"(?:{LISTENER})(?: [a-z]+)? (\d+)")
ONE_LISTENER = re.compile(rf"(?:{LISTENER}) (?:\d+|[a-z])")
INITIAL = re.compile(r"([lpsrjuv]|tp|pp|sub) (\d+)")
"""Listeners often go by "L1" or "S01", but so do levels and sounds."""
ONE_STIMULUS = re.compile(
    rf"(?:{SIDE}|stimuli|snd|signal|track|proto|prototype) (?:\d+|[a-z])|.* (?:wav|flac|mp 3|ogg)"
)
A_METRIC = re.compile(
    r"\b(?:loudness|sharpness|roughness|tonality|fluctuation|level|spl|db|dba|sone|acum|asper|vacil|hz|bark|pesq|polqa"
    r"|peaq|e?stoi|visqol|sdr|snr|odg|rms|centroid|mfcc|pred|predicted|prediction|model|metric|feature|band|la?eq)\b"
)
A_MEAN = re.compile(rf"\b(?:{AVERAGE}|[dc]?mos|rating|score)\b")
TRAINING = re.compile(r"training|practi[cs]e|familiari[sz]|warm.?up|übung", re.IGNORECASE)
TOTAL = re.compile(
    rf"(?:grand |overall )?(?:{AVERAGE}|totals?|sum|summe|gesamt|mos|median|{SPREAD['sd']}|{SPREAD['se']}|{SPREAD['ci']})"
)
SURVEY_CELL = re.compile(r"(.*\S)\s*\[(.+)\]", re.DOTALL)
"""A form's grid of questions: "How annoying is it? [Sound A]"."""
PAIR = re.compile(r"(.+?)\s*(?::|[ _]vs\.?[ _]| versus )\s*(.+)", re.IGNORECASE)

TIES = {"tie", "tied", "draw", "equal", "same", "both", "neither", "no preference", "no difference", "undecided", "="}
FIRSTS = {"a", "1", "left", "l", "first", "1st"}
SECONDS = {"b", "2", "right", "r", "second", "2nd"}


def plain(header: str) -> str:
    """ "ListenerID" and "listener_id" are both "listener id"; "CI95%" is "ci 95"."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", header)
    letters = unicodedata.normalize("NFKD", spaced).casefold()
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", re.sub("[\u0300-\u036f]", "", letters)))


def meaning(header: str) -> str:
    """A key of ``MEANINGS``, or "". A remark in brackets, such as a unit, may follow."""
    bare = re.sub(r"\s*[(\[][^()]*[)\]]$", "", header) if header.endswith(")") else header
    return _meaning(plain(header[:200])) or (_meaning(plain(bare[:200])) if bare != header else "")


def _meaning(words: str) -> str:
    found = HEADER.fullmatch(words.removeprefix("questionaire "))
    return (found.lastgroup or "") if found else ""
