"""What headers mean. A pattern matches a whole header, once ``plain`` has reduced it to words."""

import re
import unicodedata
from collections.abc import Sequence

TAG = r"(?: ?(?:id|uid|uuid|name|no|nr|number|num|code|label|key|index|idx))?"
LISTENER = (
    r"listener|subject|subj|participant|assessor|rater|judge|juror|panell?ist|respondent|worker|annotator|evaluator"
    r"|observer|voter|user|person|tester|vp|proband|teilnehmer|horer|versuchsperson|auditeur|sujet|oyente|sujeto"
    r"|sub|ptp|proefpersoon|ascoltatore|soggetto|ouvinte"
)
AVERAGE = r"mean|average|avg|mittelwert|mittel|durchschnitt|moyenne|media|promedio|gemiddelde"
RATING = r"rating|score|vote|grade|response|resp|answer|judge?ment|opinion|bewertung|urteil|wertung|puntuacion"
OPINION = r"[dc]?mos|subjective|subj|mushra|sdg|merit|jury|human|listeners?|panel|ground truth"
PERCEPT = r"annoyance|(?:un)?pleasantness|preference|liking|quality|naturalness|acceptability|lastigkeit"
SIDE = r"(?:stimulus|stim|sound|item|sample|file|audio|system|model|condition|option|object|player|method|clip|version)"
WON = r"(?:chosen|selected|preferred|won|better)"
BOUND = r"(?:95 )?(?:ci ?|conf )?(?:95 )?(?:{})(?: 95)?(?: (?:bound|limit|ci|cl))?(?: 95)?"
SPREAD = {
    "lower": BOUND.format("lower|low|lo|lb|lcl|ll") + "|ci min",
    "upper": BOUND.format("upper|high|hi|up|ub|ucl|ul") + "|ci max",
    "ci": r"(?:half width )?(?:95 )?(?:ci|ki|ic|conf(?:idence)? ?int(?:erval)?|interval|konfidenzintervall|moe)"
    r"(?: 95)?(?: (?:half|full))?(?: ?width)?|95 confidence|confidence 95|half ?width|margin of error|± 95",
    "se": r"sem?|s e(?: m)?|(?:std|standard|st) ?err(?:or)?(?: of(?: the)? mean)?|standardfehler",
    "sd": r"sd|s d|(?:std|standard|st) ?dev(?:iation)?|std|sos|sigma|standardabweichung|stabw|ecart type",
    "n": r"n|count|anzahl|sample size|(?:(?:n|num|no|number)(?: of)? ?)?"
    r"(?:votes|ratings|listeners|subjects|raters|participants|answers|responses)|(?:vote|rating) count",
}


def _containing(words: str) -> str:
    return rf"(?:.* )?(?:{words})(?: .*)?"


# The first that matches counts.
MEANINGS = {
    "comment": _containing(r"comments?|remarks?|notes|feedback|kommentar|bemerkung(?:en)?|commentaires?"),
    "email": _containing(r"(?:e ?)?mail"),
    "person": _containing(r"(?:first|last|full|sur|your|nick|family|given|vor|nach) ?name|initials"),
    "private": _containing(r"age|gender|sex|birth\w*|old are you|years|expertise|occupation|consent|alter|geschlecht")
    + r"|(?:.* )?(?:experience|address|nationality|latitude|longitude|user ?agent|hearing (?:loss|impair\w+))"
    r"|country|phone(?: number)?|headphones|hearing|native|musician|ip|browser|progress|finished|status|seed"
    r"|total (?:score|points)|last ?page",
    "time": _containing(r"time ?stamp|date|datetime|zeitstempel|horodateur|marca temporal|datum|elapsed")
    + r"|(?:start|end|submit|completion|response|reaction|rating|choice|listening|answer|run|work|decision) ?"
    r"(?:time|date|duration)(?: .*)?|(?:created|submitted|started|updated)(?: at)?|\w+ rt|rt m?s"
    r"|duration in seconds|time (?:taken|spent).*",
    "clock": r"(?:time|zeit|duration|rt)(?: (?:in )?(?:m?s|sec|seconds|min))?",
    "listener": rf"(?:test )?(?:{LISTENER}){TAG}|session uu?id|uuid|pid|prolific p?id|response ?id",
    "stimulus": r"(?:(?:test|audio|sound|wav|short|deg|degraded|target) ?)?(?:stimulus|stimuli|stim|sound|file"
    r"|sample|clip|wav|audio|utterance|utt|signal|recording|gerausch|klang|reiz|datei|son|sonido|estimulo|fichier)s?"
    rf"(?: ?(?:file|path|url))?{TAG}(?: deg)?|(?:file ?)?path(?: deg)?|url|deg",
    "condition": r"(?:test )?(?:system|sys|condition|cond|con|codec|model|method|algorithm|treatment|processing"
    rf"|product|variant|version|prototype|device|vehicle|car|loudspeaker|hrc|bedingung)s?{TAG}",
    "item": rf"(?:test )?(?:item|trial|page|excerpt|song|track|sentence|scene|source|src|content|speaker|talker){TAG}",
    "programme": rf"(?:program(?:me|m)?(?: material)?|progmat|material){TAG}",
    "attribute": rf"(?:rating )?(?:attribute?|task|question|scale|criterion|dimension|aspect|test|experiment){TAG}",
    "repeat": r"(?:rep|repet|repeat|repetition|replicate|replication|run|round|session|block|take|day|phase|part"
    r"|order|position|presentation(?: order)?|trial (?:order|type)|trials this \w+(?: n)?"
    rf"|wiederholung|durchgang){TAG}",
    "metric": rf"(?:metric|measure|feature|predictor|variable|indicator|descriptor|parameter|metrik)s?{TAG}",
    "name": r"names?|label|title|nom|nombre|bezeichnung",
    "id": r"id|uid|key|code|no|nr|num|number|index|idx|row|rank|#|unnamed \d+",
    "wins_a": r"(?:wins?|count|votes|n) ?(?:a|1|left|first)|(?:a|left|first) (?:wins|votes|count)",
    "wins_b": r"(?:wins?|count|votes|n) ?(?:b|2|right|second)|(?:b|right|second) (?:wins|votes|count)",
    "ties": r"(?:(?:n|num|count) )?(?:ties|draws)|tie|equal|no preference",
    "a_won": rf"(?:is |chose |prefers? )(?:a|left|first)(?: {WON})?|(?:a|left|first) (?:is )?{WON}",
    "b_won": rf"(?:is |chose |prefers? )(?:b|right|second)(?: {WON})?|(?:b|right|second) (?:is )?{WON}",
    "pair": rf"(?:{SIDE} )?(?:pair|comparison|paar){TAG}",
    "a": rf"(?:{SIDE} ?)?(?:a|left|first)(?: {SIDE})?{TAG}|{SIDE} ?(?:1|i)",
    "b": rf"(?:{SIDE} ?)?(?:b|right|second)(?: {SIDE})?{TAG}|{SIDE} ?(?:2|j)",
    "winner": rf"(?:winner|won|win|better|preferred|chosen|selected|gewinner|sieger)(?: {SIDE})?{TAG}",
    "loser": rf"(?:loo?ser|lost|lose|worse|rejected|other|(?:not|non|less|un) ?{WON}|verlierer)(?: {SIDE})?{TAG}",
    "choice": r"choice|selection|outcome|decision|pick|wahl|choix",
    **SPREAD,
    "statistic": r"median|mode|min|max|minimum|maximum|variance|var|total|sum|summe|iqr|range|ci 9[09]|9[09] ci",
    "average": AVERAGE,
    "score": rf"(?:(?:{AVERAGE}|{RATING}|overall|true|observed|listening test) )*"
    rf"(?:{OPINION}|(?:{AVERAGE}) (?:{RATING}))(?: (?:{AVERAGE}|{RATING}|{OPINION}|value|lqs|overall))*"
    rf"|(?:{RATING}) (?:{AVERAGE})",
    "rating": rf"(?:{RATING})(?: value)?(?: \d+ (?:to )?\d+)?|scores|note",
    "percept": rf"(?:(?:{AVERAGE}|{OPINION}|overall|perceived|rated) )*(?:{PERCEPT})(?: (?:{RATING}|{AVERAGE}))?",
    "value": r"value|val|result|wert|valeur|valor|prediction|predicted|pred",
}
HEADER = re.compile("|".join(f"(?P<{meaning}>{pattern})" for meaning, pattern in MEANINGS.items()))

PERSONAL = ("email", "person", "name")
NEVER_KEPT = ("comment", "email", "person", "private", "time")
"""A questionnaire's columns."""

VOTE_SLOT = re.compile(rf"(?:{RATING}) (\d+)")
VOTER_SLOT = re.compile(rf"(?:{LISTENER})(?: [a-z]+)? (\d+)")
ONE_LISTENER = re.compile(rf"(?:(?:{RATING}) )?(?:{LISTENER}) (?:\d+|[a-z])(?: (?:{RATING}))?")
INITIAL = re.compile(r"([lpsrjuv]|tp|pp|sub) (\d+)")
"""Listeners often go by "L1" or "S01", but so do levels and sounds."""
CONTROL = r"(?:hidden )?ref(?:erence)?|(?:low |mid )?anchor(?: \d+)?"
ONE_STIMULUS = re.compile(
    rf"(?:{SIDE}|snd|signal|track|proto|prototype) (?:\d+|[a-z])|.* (?:wav|flac|mp 3|ogg)|{CONTROL}"
)
A_METRIC = re.compile(
    r"\b(?:loudness|sharpness|roughness|tonality|fluctuation|level|spl|db|dba|sone|acum|asper|vacil|hz|bark|pesq|polqa"
    r"|peaq|e?stoi|visqol|sdr|snr|odg|rms|centroid|mfcc|pred|predicted|prediction|model|metric|feature|band|la?eq"
    r"|bitrate|kbps|rpm|speed|gear|impulsiveness|sii|kurtosis|prominence)\b"
)
A_MEAN = re.compile(rf"\b(?:{AVERAGE}|[dc]?mos|rating|score)\b")
TOTAL = re.compile(
    rf"(?!mittel$|media$)(?:grand |overall )?(?:{AVERAGE}|totals?|sum|summe|gesamt|mos|median)(?: (?:{RATING}))?"
)
"""Alone, "mittel" and "media" may name a stimulus."""
MOMENT = re.compile(r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4},?[ T])\d{1,2}:\d\d.*")
TRAINING = re.compile(r"training|practi[cs]e|familiari[sz]|warm.?up|übung|entra[iî]nement|entrenamiento", re.IGNORECASE)
SURVEY_CELL = re.compile(r"(.*\S)\s*\[(.+)\]", re.DOTALL)
"""A form's grid of questions: "How annoying is it? [Sound A]"."""
ATTRIBUTE = re.compile(
    rf"{PERCEPT}|annoy|loud(?:ness)?|sharp(?:ness)?|rough(?:ness)?|similarity|intelligibility|effort|sig|bak|ovrl?"
)
PAIR = re.compile(r"(.+?)\s*(?::|[ _]vs\.?[ _]| versus )\s*(.+)", re.IGNORECASE)
DASHED_PAIR = re.compile(r"([^-–/]+?)\s*[-–/]\s*([^-–/]+)")
SCALES = (
    ("bad", "poor", "fair", "good", "excellent"),
    ("very annoying", "annoying", "slightly annoying", "perceptible but not annoying", "imperceptible"),
    ("not at all", "slightly", "moderately", "very", "extremely"),
    ("strongly disagree", "disagree", "neutral", "agree", "strongly agree"),
)
"""From 1 to 5: ITU-T P.800's quality, ITU-R BS.1116's impairment, ISO/TS 15666's annoyance, and Likert's."""

TIES = {"tie", "tied", "draw", "equal", "same", "both", "neither", "no preference", "no difference", "undecided"}
YES, NO = {"true", "yes", "wahr"}, {"false", "no", "falsch"}
FIRSTS = {"a", "1", "left", "l", "first", "1 st"}
SECONDS = {"b", "2", "right", "r", "second", "2 nd"}

WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
ACCENT = re.compile("[\u0300-\u036f]")
WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+|[#±]")
LONGEST_HEADER = 200


def unaccented(text: str) -> str:
    return text if text.isascii() else ACCENT.sub("", unicodedata.normalize("NFKD", text))


def plain(header: str) -> str:
    """Words in lower case: "ListenerID" and "listener_id" are both "listener id", and "CI95%" is "ci 95"."""
    return " ".join(WORD_OR_NUMBER.findall(unaccented(WORD_BREAK.sub(" ", header[-LONGEST_HEADER:])).casefold()))


def pair_in(text: str) -> tuple[str, str] | None:
    found = PAIR.fullmatch(text) or DASHED_PAIR.fullmatch(text)
    return (found[1], found[2]) if found else None


def survey_cells(headers: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The question and the stimulus of headers such as "How loud? [fan]", or "fan_loudness" and "fan_annoyance"."""
    cells = {header: (cell[1], cell[2].strip()) for header in headers if (cell := SURVEY_CELL.fullmatch(header))}
    joined = {}
    for header in headers if not cells else ():
        parts = re.split(r"( - |[_.:] ?| )", header)
        for question, stimulus in ((parts[0], parts[2:]), (parts[-1], parts[:-2])):
            if stimulus and ATTRIBUTE.fullmatch(question.casefold()):
                joined[header] = question, "".join(stimulus)
    asked, heard = ({cell[side] for cell in joined.values()} for side in (0, 1))
    return cells or (joined if len(asked) > 1 and len(asked) * len(heard) == len(joined) else {})


def meaning(header: str) -> str:
    """A key of ``MEANINGS``, or "". A remark in round brackets, such as a unit, may follow."""
    if header in ("25%", "50%", "75%"):
        return "statistic"
    bare = header.rpartition("(")[0] if header.endswith(")") else ""
    # The pymushra service puts this, misspelt, before each question.
    found = HEADER.fullmatch(plain(header).removeprefix("questionaire ")) or (bare and HEADER.fullmatch(plain(bare)))
    return str(found.lastgroup) if found else ""
