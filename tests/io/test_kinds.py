"""Arrangements met in public data sets and in people's own sheets. The values are made up."""

import numpy as np
import pandas as pd
import pytest

import percepcore as pc
from tests.io.tables import metrics, read, rows, said, shape, wins

WIDE = "listener,fan,hum,tick | x,1,2,3 | y,2,3,5 | z,4,4,5"


@pytest.mark.parametrize(
    "table",
    [
        f"{WIDE} | Mean rating,2.33,3,4.33 | Std,1.5,1,1.2",
        f"{WIDE} | Ø,2.3,3,4.3",
        f"{WIDE}\n\nAverage,2,3,4 | Stdev,1,1,1 | 95% CI,1.1,1.1,1.1 | Rank,3,2,1",
        WIDE.replace("| x", "| Mean,2.33,3,4.33 | SD,1.5,1,1.2 | x"),
        f"# made by a script | # a, b, c, d | {WIDE}",
        "# " + WIDE.replace(",", " "),
        f"Test,Fans | Listeners,3 | Sounds,3\n\n{WIDE}",
        WIDE.replace("| z", "\n\nlistener,fan,hum,tick | z"),
    ],
)
def test_rows_that_are_not_data(table):
    assert rows(read(table)) == rows(read(WIDE))


@pytest.mark.parametrize("corner", ["stimulus", ""])
@pytest.mark.parametrize("names", [["Sound A", "Sound B", "Sound C", "Sound D"], ["car", "test", "sample", "fan"]])
@pytest.mark.parametrize("place", range(1, 5))
def test_a_row_of_data_after_a_blank_row_is_no_header(corner, names, place):
    values = ["72,80,950", "41,35,38", "55,61,50", "18,24,3"]
    lines = [f"{corner},x,y,z", *(f"{name},{row}" for name, row in zip(names, values, strict=True))]
    spaced = "\n".join([*lines[:place], ",,,", *lines[place:]])
    pd.testing.assert_frame_equal(metrics(spaced).table, metrics("\n".join(lines)).table)


def test_a_stimulus_may_be_called_medium():
    assert shape(read("Geräusch,L1,L2 | leise,1,2 | laut,5,4 | mittel,2,2"))[2] == "leise, laut, mittel"


def test_tables_one_below_the_other_are_asked_about():
    table = f"Loudness | {WIDE}\n\nSharpness | {WIDE.replace('5', '1')}"
    with pytest.raises(pc.DataError, match=r"2 tables.*header=2"):
        read(table)
    assert rows(read(table, header=2)) == rows(read(WIDE))
    assert rows(read(table, header=8)) == rows(read(WIDE.replace("5", "1")))


def test_tables_that_pandas_writes():
    long = read(WIDE).table.astype({"listener": str, "stimulus": str})
    assert rows(read(long.pivot(index="stimulus", columns="listener").to_csv())) == rows(read(WIDE))
    melted = pd.DataFrame({"sound": ["fan", "hum"], "L1": [1, 2], "L2": [3, 4]}).melt("sound")
    assert shape(read(melted.to_csv())) == ("Ratings", "L1 L2", "fan, hum")
    by_stimulus = long.groupby("stimulus")
    for summary in (by_stimulus["rating"].describe(), by_stimulus.agg({"rating": ["mean", "std", "count"]})):
        assert read(summary.to_csv()).table.loc["hum", ["score", "sd", "n"]].tolist() == [3, 1, 3]


@pytest.mark.parametrize(
    ("table", "spread"),
    [
        ("sound,M,SD | fan,3,0.5 | hum,2,0.4", "sd"),
        ("sound,N,sportiness,se | fan,9,3,0.5 | hum,9,2,0.4", "se"),
        ("sound,MeanScore,ScoreStdDev | fan,3,0.5 | hum,2,0.4", "sd"),
        ("sound,Mean (SD) | fan,3 (0.5) | hum,2 (0.4)", "sd"),
        ("sound,MOS ± 95% CI | fan,3 ± 0.5 | hum,2 ± 0.4", "ci95"),
        ("sound,mean,±95% | fan,3,0.5 | hum,2,0.4", "ci95"),
        ('sound,mean,95% CI | fan,3,"[2.5, 3.5]" | hum,2,"[1.6, 2.4]"', "ci95"),
        ("sound,estimate,conf.low,conf.high | fan,3,2.5,3.5 | hum,2,1.6,2.4", "ci95"),
        ("sound,mean,low,high | fan,3,2.5,3.5 | hum,2,1.6,2.4", "ci95"),
        (",fan,hum | Mean,3,2 | SD,0.5,0.4", "sd"),
        ("file,filename_deg,votes,mos,noi,mos_std,noi_std | 1,fan,5,3,2.5,0.5,1 | 2,hum,5,2,3.5,0.4,1", "sd"),
    ],
)
def test_more_summaries(table, spread):
    np.testing.assert_allclose(read(table).table.loc[["fan", "hum"], ["score", spread]], [[3, 0.5], [2, 0.4]])
    with pytest.raises(pc.DataError, match="holds no metrics"):
        metrics(table)


def test_a_margin_that_nothing_explains_is_asked_about():
    table = "sound,MOS | fan,3 ± 0.5 | hum,2 +/- 0.4"
    with pytest.raises(pc.DataError, match=r"after “±”.*ci="):
        read(table)
    assert read(table, se="MOS ±").table["se"].tolist() == [0.5, 0.4]


def test_distances_from_the_score_are_not_bounds():
    table = "sound,mean,CI low,CI high | fan,3,0.5,0.5 | hum,2,0.4,0.4"
    with pytest.raises(pc.DataError, match="not between its bounds"):
        read(table)
    assert read(table, ci="CI high").table["ci95"].tolist() == [0.5, 0.4]


def test_loudness_and_bands_are_not_spreads():
    table = "sound,annoyance,N,low,high | fan,3,12.5,40,55 | hum,2,8.1,42,51"
    assert read(table).table.drop(columns="score").isna().all(axis=None)
    assert list(metrics(table).table) == ["N", "low", "high"]


def test_metrics_down_the_side():
    found = metrics(",fan,hum | Loudness,2.1,3.2 | Sharpness,0.5,0.6")
    assert found.table.loc["hum"].to_dict() == {"Loudness": 3.2, "Sharpness": 0.6}


def test_a_jury_under_its_own_names_is_told_from_the_metrics_beside_it():
    table = """
        Sound,bitrate,Anna,Bo,Cy,Crest
        fan,8,1,2,1,0.31
        hum,16,2,2,3,0.62
        tick,8,4,3,4,0.17
        buzz,16,5,5,4,0.88"""
    assert shape(read(table))[1] == "Anna Bo Cy"
    assert list(metrics(table).table) == ["bitrate", "Crest"]


def test_a_reference_is_no_listener():
    with pytest.raises(pc.DataError, match="layout="):
        read("item,ref,opus,aac | song,100,70,60 | talk,98,80,50")


def test_counts_of_votes_are_not_ratings():
    with pytest.raises(pc.DataError, match="count the votes"):
        read("file,1,2,3,4,5 | fan,0,2,10,6,2 | hum,5,10,5,0,0 | tick,0,0,1,9,10")


def test_a_row_for_each_listener_and_item():
    test = read("listener,item,ref,opus | x,song,100,70 | x,talk,98,80 | y,song,95,60 | y,talk,99,85")
    assert pc.score(test).table["score"].to_dict() == {
        "song / ref": 97.5,
        "song / opus": 65,
        "talk / ref": 98.5,
        "talk / opus": 82.5,
    }
    assert test.info.loc["talk / ref"].tolist() == ["talk", "ref"]


@pytest.mark.parametrize(
    "table",
    [
        "ID,Start time,Email,Name,fan,hum,tick | 1,1/2/24 10:00,anonymous,,1,2,5 | 2,1/2/24 10:09,anonymous,,3,4,5",
        "Timestamp,Your name,fan,hum,tick | 1/2/24 10:00,Anna,1,2,5 | 1/2/24 10:09,,3,4,5",
        "Timestamp,fan,hum,tick,How hard was it? | 1/2/24 10:00,1,2,5,3 | 1/2/24 10:09,3,4,5,3",
        "Timestamp,Q [fan],Q [hum],Q [tick] | 1/2/24 10:00,Bad,Poor,Excellent | 1/2/24 10:09,Fair,good,Excellent",
    ],
)
def test_more_forms(table):
    test = read(table)
    assert len(test.listeners) == 2
    assert pc.score(test).table["score"].to_dict() == {"fan": 2, "hum": 3, "tick": 5}


def test_a_stray_word_among_the_words_of_a_scale_is_reported():
    with pytest.raises(pc.DataError, match="Row 4 of column “rating” holds “Godo”"):
        read("listener,sound,rating | x,fan,Bad | x,hum,Good | y,fan,Godo | y,hum,Fair")


def test_attributes_in_a_wide_header_are_asked_about():
    table = "subject,fan_loudness,hum_loudness,fan_annoyance,hum_annoyance | x,1,2,5,4 | y,2,3,4,3"
    with pytest.raises(pc.DataError, match="“loudness” and “annoyance”"):
        read(table)
    assert rows(read(table, rating="annoyance"))[:2] == [("x", "fan", 5), ("x", "hum", 4)]


def test_settings_that_every_listener_met_name_the_stimuli():
    cells = [(who, hz, db, 3) for who in "xy" for hz in (100, 200) for db in (60, 70)]
    test = pc.read_test(pd.DataFrame(cells, columns=["subject", "freq", "level", "rating"]))
    assert shape(test)[2] == "100 / 60, 100 / 70, 200 / 60, 200 / 70"


def test_numbered_listeners_under_an_unknown_header_are_not_ratings():
    table = "Nummer der Person,sound,Punkte | 1,fan,1 | 1,hum,2 | 2,fan,3 | 2,hum,5"
    with pytest.raises(pc.DataError):
        read(table)
    assert shape(read(table, listener="Nummer der Person")) == ("Ratings", "1 2", "fan, hum")


def test_a_mean_beside_each_rating_is_neither_the_rating_nor_a_metric():
    table = "wav,score,avg_score,listener_id,trials | fan,1,2,x,2 | fan,3,2,y,2 | hum,4,4.5,x,2 | hum,5,4.5,y,2"
    assert [row[2] for row in rows(read(table))] == [1, 4, 3, 5]
    with pytest.raises(pc.DataError, match="holds no metrics"):
        metrics(table)


def test_a_name_typed_in_another_case_is_the_same_stimulus_unless_one_listener_had_both():
    test = read("listener,sound,rating | x,FAN,1 | y,fan,2 | z,fan,3 | x,Hum,4 | x,hum,5")
    assert shape(test)[2] == "fan, Hum, hum"
    assert said(test, "another letter case: “FAN”")
    assert wins(read("winner,loser | fan,hum | Fan,hum | hum,fan")) == {"fan>hum": 2, "hum>fan": 1}


def test_repeats_under_one_name_are_counted():
    assert said(read("listener,sound,rating | x,fan,1 | x,hum,2 | x,fan,3"), "1 rating repeats")


@pytest.mark.parametrize(
    ("table", "choices"),
    [
        ("observer,condition_B,condition_A,is_A_selected | x,hum,fan,1 | x,tick,fan,0 | x,hum,tick,1", {}),
        ("left,right,right_chosen | fan,hum,False | fan,tick,True | tick,hum,False", {}),
        ("worker,left,right,label | x,fan,hum,fan | x,fan,tick,tick | x,tick,hum,tick", {}),
        ("A,B,Which is worse? | fan,hum,A | fan,tick,B | tick,hum,A", {}),
        ("A,B,preferred | fan,hum,fan.wav | fan,tick,tick.wav | tick,hum,tick.wav", {}),
        ("pair,choice | fan vs hum,fan | fan vs tick,tick | tick vs hum,tick", {}),
        ("preferred,non_preferred | fan,hum | tick,fan | tick,hum", {}),
        ("id,fan-hum,fan-tick,hum-tick | x,1,-1,-1", {}),
        (",fan,hum,tick | fan,x,1,0 | hum,0,x,0 | tick,1,1,x", {}),
        ("fan,hum,tick,sound | 0,1,0,fan | 0,0,0,hum | 1,1,0,tick", {}),
        (",fan,hum,tick | fan,,1,0 | hum,,,0 | tick,,,", {"jury_size": 1}),
        (",fan,hum,tick | fan,,100%,0% | hum,0%,,0% | tick,100%,100%,", {"jury_size": 1}),
        ("a,b,rating | fan,hum,3 | fan,tick,-2 | tick,hum,1", {"coding": "+/-"}),
        ("a,b,rating | fan,hum,1 | fan,tick,3 | tick,hum,1", {"coding": "1/3"}),
        (
            "scene,a,b,chosen | p,fan,hum,fan | p,fan,tick,tick | p,tick,hum,tick | q,fan,hum,hum",
            {"where": {"scene": "p"}},
        ),
    ],
)
def test_more_pairs(table, choices):
    if choices:
        with pytest.raises(pc.DataError, match=f"{next(iter(choices))}="):
            read(table)
    assert wins(read(table, **choices)) == {"fan>hum": 1, "tick>fan": 1, "tick>hum": 1}


def test_a_column_of_ties_counts():
    assert wins(read("a,b,wins_a,wins_b,ties | fan,hum,5,3,2")) == {"fan>hum": 6, "hum>fan": 4}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (",fan,hum,tick | fan,0,3,4 | hum,3,0,2 | tick,4,2,0", "symmetric"),
        (",a1,b1,c1,d1 | a1,0,1,2,3 | b1,4,0,5,6 | c1,7,8,0,9 | d2,1,2,3,0", "No row of the matrix is named “d1”"),
        ("id,fan:hum,fan:tick,hum:tick | x,1,(1),1", "holds “\\(1\\)”"),
    ],
)
def test_tables_that_only_look_like_choices_are_refused(table, message):
    with pytest.raises(pc.DataError, match=message):
        read(table)
