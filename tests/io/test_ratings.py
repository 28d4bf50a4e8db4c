"""Tables of ratings, as people head and arrange them."""

import pandas as pd
import pytest

import percepcore as pc
from tests.io.tables import metrics, read, rows, said, shape

BODY = "x,fan,1 | x,hum,2 | y,fan,3 | y,hum,5"
RATINGS = [("x", "fan", 1), ("x", "hum", 2), ("y", "fan", 3), ("y", "hum", 5)]


@pytest.mark.parametrize(
    "header",
    [
        "listener,stimulus,rating",
        "Subject ID,Sound File,Score",
        "ParticipantID,SampleName,Response",
        "workerid,file,vote",
        "user_ID,audio_sample,MOS",
        "judge,system,grade",
        "Proband,Geräusch,Bewertung",
        "id,stimulus,annoyance",
        "name,sound,loudness",
        "assessor,product,value",
        "rater,Klangbeispiel,Punkte",
        "listener_id,wav_path,score (0-100)",
    ],
)
def test_long_ratings_under_many_headers(header):
    assert rows(read(f"{header} | {BODY}")) == RATINGS


@pytest.mark.parametrize(
    ("table", "listeners", "stimuli"),
    [
        ("stimulus,Anna,Bo,Cy | fan,1,3,2 | hum,2,5,4", "Anna Bo Cy", "fan, hum"),
        ("Sound,1,2,3 | fan,1,3,2 | hum,2,5,4", "1 2 3", "fan, hum"),
        ("Sound,17,4,32 | fan,10,30,20 | hum,20,50,40", "17 4 32", "fan, hum"),
        (",L1,L2,L3 | fan,1.25,3,2 | hum,2,5,4", "L1 L2 L3", "fan, hum"),
        ("Klang,S01,S02,S03 | 04,1,3,2 | 4,2,5,4", "S01 S02 S03", "04, 4"),
        ("stimulus,kind,L1,mean,L2,sd | fan,a,1,2,3,1.41 | hum,b,2,3.5,5,2.12", "L1 L2", "fan, hum"),
        ("stimulus,Anna,Bo,Cy,MOS | fan,1,3,2,2 | hum,2,5,4,3.67", "Anna Bo Cy", "fan, hum"),
        ("stimulus,Anna,Bo,Cy,Ergebnis | fan,1,3,2,2 | hum,2,5,4,3.67", "Anna Bo Cy", "fan, hum"),
        ("stimulus,Anna,Bo,Max | fan,1,3,1 | hum,2,5,4", "Anna Bo Max", "fan, hum"),
        ("stimulus,Anna,Bo,Max | fan,1,3,3 | hum,2,5,5", "Anna Bo", "fan, hum"),
        ("No,stimulus,Anna,Bo,Cy | 1,fan,1,3,2 | 2,hum,2,5,4", "Anna Bo Cy", "fan, hum"),
        ("stimulus,Anna,Bo,Cy | fan,1,3,2 | hum,2,5,4 | Mean,1.5,4,3 | SD,0.7,1.4,1.4", "Anna Bo Cy", "fan, hum"),
        ("item,system,L1,L2 | song,x,1,2 | song,y,2,3 | talk,x,3,4", "L1 L2", "song / x, song / y, talk / x"),
        ("listener,fan,hum,whine | x,1,3,2 | y,2,5,4", "x y", "fan, hum, whine"),
        ("listeners,fan,hum | AB,1,3 | Max,1,2 | SD,2,5", "AB Max SD", "fan, hum"),
        ("listener,1,2,3 | x,1,3,2 | y,2,5,4", "x y", "1, 2, 3"),
        ("subject,A,B,C | 1,1,3,2 | 2,2,5,4", "1 2", "A, B, C"),
        ("subject,Sound 1,Sound 2,Sound 3 | 1,1,3,2 | 2,2,5,4", "1 2", "Sound 1, Sound 2, Sound 3"),
        ("participant,age,gender,low,mid,high | x,31,f,1,3,2 | y,45,m,2,5,4", "x y", "low, mid, high"),
        ("participant,group,car,fan,hum | x,lab,1,3,2 | y,web,2,5,4", "x y", "car, fan, hum"),
        (",fan,hum | P1,1,3 | P2,2,5", "P1 P2", "fan, hum"),
        ("name,a.wav,b.wav | Anna,1,3 | Bo,2,5", "Anna Bo", "a.wav, b.wav"),
        ("listener,fan,hum,whine,mean | x,1,3,2,2 | y,2,5,4,3.67", "x y", "fan, hum, whine"),
    ],
)
def test_wide_ratings_either_way_round(table, listeners, stimuli):
    assert shape(read(table)) == ("Ratings", listeners, stimuli)


@pytest.mark.parametrize(
    "table",
    [
        "Timestamp,fan,hum | 2024/01/02 10:00:01,1,2 | 2024/01/02 10:07:44,3,5",
        "Timestamp,How old are you?,fan,hum,Any comments? | 1/2/24 10:00,31,1,2,fine | 1/2/24 10:07,45,3,5,",
        "Timestamp,Nice? [fan],Nice? [hum],Mood | 1/2/24 10:00,1 - Bad,2,4 | 1/2/24 10:07,3,5 - Excellent,4",
        "Zeitstempel;fan;hum | 02.01.2024 10:00;1;2 | 02.01.2024 10:07;3;5",
        "When,fan,hum | 2024-01-02 10:00:01,1,2 | 2024-01-02 10:07:44,3,5",
        ",,,fan,hum | My test,2024-01-02 10:00:01,Musician,1,2 | My test,2024-01-02 10:07:44,Other,3,5",
        """
        StartDate,Status,Progress,Duration (in seconds),Finished,fan,hum
        Start Date,Response Type,Progress,Duration (in seconds),Finished,Rate the fan,Rate the hum
        "{""ImportId"":""startDate""}",b,c,d,e,f,g
        2024-01-02 10:00:01,0,100,312,1,1,2
        2024-01-02 10:07:44,0,100,95,1,3,5
        """,
    ],
)
def test_survey_forms(table):
    assert rows(read(table)) == [(f"Listener {1 + (who == 'y')}", *rest) for who, *rest in RATINGS]


def test_a_form_whose_header_names_the_other_columns():
    table = ",Sound filename,,a.wav,b.wav | Test,2024-01-02 10:00:01,No,1,2 | Test,2024-01-02 10:07:44,No,3,5"
    assert shape(read(table)) == ("Ratings", "Listener 1 Listener 2", "a.wav, b.wav")


def test_a_form_with_two_questions_is_asked_about():
    table = "Timestamp,Loud? [fan],Loud? [hum],Nice? [fan],Nice? [hum] | 10:00,1,2,5,4 | 10:07,3,5,3,1"
    with pytest.raises(pc.DataError, match=r"“Loud\?” and “Nice\?”.*rating="):
        read(table)
    assert [row[1:] for row in rows(read(table, rating="Nice?"))] == [("fan", 5), ("hum", 4), ("fan", 3), ("hum", 1)]


def test_vote_slots_are_not_listeners():
    test = read("file,vote_1,vote_2,vote_3 | fan,1,3, | hum,2,5,4")
    assert test.anonymous
    assert test.table.groupby("stimulus")["rating"].apply(list).to_dict() == {"fan": [1, 3], "hum": [2, 5, 4]}


def test_vote_slots_with_their_listeners_in_any_order():
    table = "file,rating_1,rating_0,subject_0,subject_1 | fan,3,1,x,y | hum,2,5,y,x"
    assert rows(read(table)) == RATINGS


def test_ratings_without_listeners_are_anonymous():
    test = read("id,stimulus,rating | 1,fan,1 | 2,hum,2 | 3,fan,3 | 4,hum,5")
    assert shape(test) == ("Ratings", None, "fan, hum")


def test_ids_times_and_ages_are_neither_listeners_nor_metrics():
    table = """
        id,listener,age,trial,stimulus,rating,time,response_time,loudness
        1,x,31,1,fan,1,3.2,3200,7.5
        2,x,31,2,hum,2,4.1,4100,9.5
        3,y,45,2,fan,3,2.2,2200,7.5
        4,y,45,1,hum,5,1.9,1900,9.5
    """
    assert rows(read(table.rstrip())) == RATINGS
    assert metrics(table.rstrip()).table.to_dict() == {"loudness": {"fan": 7.5, "hum": 9.5}}


def test_a_condition_on_each_item_is_a_stimulus_whatever_the_order_of_the_columns():
    frame = pd.DataFrame(
        [(who, item, system, 3) for who in "xy" for item in ("song", "talk") for system in ("old", "new")],
        columns=["subject", "item", "condition", "score"],
    )
    for table in (frame, frame.iloc[:, ::-1]):
        test = pc.read_test(table)
        assert shape(test)[2] == "song / old, song / new, talk / old, talk / new"
        assert test.info.loc["talk / old"].to_dict() == {"item": "talk", "condition": "old"}
    assert shape(pc.read_test(frame, stimulus="condition"))[2] == "old, new"


@pytest.mark.parametrize("column", ["task", "Attribute", "programme", "Merkmal", "bitrate"])
def test_attributes_and_programmes_are_never_pooled_unasked(column):
    one, two = ("32", "64") if column == "bitrate" else ("quality", "effort")
    body = [f"{row},{one}" for row in BODY.split(" | ")] + [f"{row}0,{two}" for row in BODY.split(" | ")]
    table = " | ".join([f"listener,stimulus,rating,{column}", *body])
    with pytest.raises(pc.DataError, match=f"“{column}”.*where="):
        read(table)
    assert rows(read(table, where={column.upper(): one.title()})) == RATINGS
    assert len(rows(read(table, where={column: None}))) == 8


def test_attributes_rated_by_different_listeners_are_asked_about():
    with pytest.raises(pc.DataError, match="where="):
        read("listener,stimulus,attribute,rating | x,fan,loud,1 | x,hum,loud,2 | y,fan,nice,3 | y,hum,nice,5")


def test_attributes_in_columns_are_asked_about():
    table = "listener,stimulus,sporty,annoyance | x,fan,9,1 | x,hum,8,2 | y,fan,7,3 | y,hum,6,5"
    with pytest.raises(pc.DataError, match=r"“sporty” and “annoyance”.*rating="):
        read(table)
    assert rows(read(table, rating="annoyance")) == RATINGS


def test_repeats_are_pooled_and_said():
    test = read("listener,stimulus,repetition,rating | x,fan,1,1 | x,fan,2,2 | x,hum,1,3 | x,hum,2,5")
    assert len(test.table) == 4
    assert said(test, "pooled over the 2 values of column “repetition”")


@pytest.mark.parametrize(
    "table", ["Ding,p,q | fan,1,2 | hum,3,5", "stimulus,sporty,harsh | fan,1.31,2.2 | hum,3.7,5.1"]
)
def test_a_table_that_could_be_read_several_ways_is_asked_about(table):
    with pytest.raises(pc.DataError, match=r"layout=|rating="):
        read(table)
    assert shape(read(table, layout="listener_columns"))[2] == "fan, hum"
    assert shape(read(table, layout="stimulus_columns"))[1] == "fan hum"


def test_names_stay_as_they_were_written():
    test = read("listener,stimulus,rating | 04,NA,1 | 4,None,2 | 4.0,010,3 | 1e3,nan,4 | TRUE,-,5")
    assert shape(test) == ("Ratings", "04 4 4.0 1e3 TRUE", "NA, None, 010, nan, -")


def test_gaps_are_counted():
    test = read("stimulus,L1,L2,L3 | fan,NA,n/a,1 | hum,-,#N/A,2 | whine,3,,4")
    assert len(test.table) == 4
    assert said(test, "5 cells")


@pytest.mark.parametrize("code", ["99", "-1", "-999", "skipped"])
def test_a_code_for_no_answer_never_enters_a_mean_unasked(code):
    table = f"stimulus,L1,L2,L3 | fan,1,2,{code} | hum,3,4,5 | whine,2,2,3"
    with pytest.raises(pc.DataError, match=f"{code}.*missing="):
        read(table)
    assert pc.score(read(table, missing=code)).table.loc["fan", ["score", "n"]].tolist() == [1.5, 2]


def test_ratings_that_only_look_like_codes_are_ratings():
    assert len(read("stimulus,L1,L2 | fan,99,20 | hum,10,15").table) == 4
    assert len(read("stimulus,L1,L2 | fan,-1,0 | hum,1,3").table) == 4
    assert len(read("stimulus,L1,L2 | fan,99,2 | hum,1,3", missing=[]).table) == 4


def test_a_slip_of_the_keys_is_pointed_out():
    assert said(read("stimulus,L1,L2,L3 | fan,1,2,44 | hum,3,4,5 | whine,2,2,3"), "The rating 44 lies far")


def test_descriptive_columns_are_kept_and_a_questionnaire_is_not():
    table = "listener,email,gender,stimulus,maker,rating,comment | x,x@a.b,f,fan,acme,1,ok | y,y@a.b,m,hum,ajax,2,no"
    assert read(table).info.to_dict() == {"maker": {"fan": "acme", "hum": "ajax"}}


def test_every_choice_can_be_given():
    table = "a,b,c,d,e | x,p1,fan,1,q | x,p1,hum,2,q | x,p1,fan,9,e"
    test = read(table, stimulus=["b", "c"], listener="a", rating="d", where={"e": "q"}, high_means="worse")
    assert rows(test) == [("x", "p1 / fan", 1), ("x", "p1 / hum", 2)]
    assert test.high_means == "worse"
