import io

import numpy as np
import pandas as pd
import pytest

import percepcore as pc
from percepcore.io.export import to_csv, to_excel
from tests.io.tables import file, metrics, read, rows, said

NAN = float("nan")


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("mean", "3", (3, NAN, NAN, NAN, NAN)),
        ("annoyance", "3", (3, NAN, NAN, NAN, NAN)),
        ("Urteil gemittelt", "3", (3, NAN, NAN, NAN, NAN)),
        ("MOS,std,n", "3,1,25", (3, 1, NAN, NAN, 25)),
        ("Mean score,Std. Dev.,SEM", "3,1,0.2", (3, 1, 0.2, NAN, 25)),
        ("score,CI95", "3,0.4", (3, NAN, NAN, 0.4, NAN)),
        ("average,95% CI", "3,0.4", (3, NAN, NAN, 0.4, NAN)),
        ("mean,ci_low,ci_high", "3,2.5,3.5", (3, NAN, NAN, 0.5, NAN)),
        ("Mean,Lower bound,Upper bound,N", "3,2.5,3.5,9", (3, NAN, NAN, 0.5, 9)),
        ("mos,mos_std,mos_ci,votes,pesq", "3,1,0.41,25,2.2", (3, 1, NAN, 0.41, 25)),
        ("annoyance_mean,annoyance_sd,loudness", "3,1,7", (3, 1, NAN, NAN, NAN)),
        ("Mittelwert,Standardabweichung,Anzahl", "3,1,25", (3, 1, NAN, NAN, 25)),
        ("mean,se,ci", "3,0.2,0.784", (3, NAN, 0.2, 0.392, NAN)),
        ("mean,sd,n,ci", "3,1,3,2.484", (3, 1, NAN, 2.484, 3)),
        ("mean,sd,n,ci", "3,1,3,4.968", (3, 1, NAN, 2.484, 3)),
        ("mean,CI half width", "3,0.4", (3, NAN, NAN, 0.4, NAN)),
    ],
)
def test_summaries(header, cells, expected):
    test = read(f"stimulus,{header} | fan,{cells} | hum,{cells}")
    np.testing.assert_allclose(test.table.loc["hum", ["score", "sd", "se", "ci95", "n"]], expected)


def test_good_predictions_are_not_taken_for_listeners():
    table = "stimulus,MOS,alpha,beta | fan,1.52,1.61,1.4 | hum,3.17,3.3,3.1 | tick,4.4,4.2,4.5"
    assert rows(read(table)) == {"fan": 1.52, "hum": 3.17, "tick": 4.4}
    assert list(metrics(table).table) == ["alpha", "beta"]


def test_a_width_that_nothing_explains_is_asked_about():
    table = "stimulus,mean,95% confidence interval width | fan,3,1 | hum,2,1"
    with pytest.raises(pc.DataError, match="interval="):
        read(table)
    assert read(table, interval="full").table["ci95"].tolist() == [0.5, 0.5]


def test_each_attribute_has_its_own_spread():
    table = (
        "file,MOS_SIG,std_sig,95%CI_sig,MOS_BAK,std_bak,95%CI_bak,n"
        " | fan,3,1,0.4,4,0.5,0.2,25 | hum,2,1,0.4,1,0.5,0.2,25"
    )
    with pytest.raises(pc.DataError, match="“MOS_SIG” and “MOS_BAK”"):
        read(table)
    assert read(table, rating="MOS_BAK").table.loc["hum", ["score", "sd", "ci95", "n"]].tolist() == [1, 0.5, 0.2, 25]
    with pytest.raises(pc.DataError, match="holds no metrics"):
        metrics(table)


def test_attributes_named_above_the_header():
    table = ",Sporty,,Harsh, | stimulus,mean,sd,mean,sd | fan,3,1,4,0.5 | hum,2,1,1,0.5"
    assert read(table, rating="Harsh mean").table.loc["hum", ["score", "sd"]].tolist() == [1, 0.5]


def test_a_summary_of_several_programmes_is_filtered():
    table = "programme,system,mos | song,old,1 | song,new,2 | talk,old,3 | talk,new,4"
    with pytest.raises(pc.DataError, match="where="):
        read(table)
    assert rows(read(table, where={"programme": "talk"})) == {"old": 3, "new": 4}


def test_two_scores_for_one_stimulus_are_refused():
    with pytest.raises(pc.DataError, match="Rows 2 and 4 both give a score for “fan”"):
        read("stimulus,mean,sd | fan,1,1 | hum,2,1 | fan,3,1")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("mean,n,time,score_x", "mean n time score_x"),
        ("N,S,R,L10,L90", "N S R L10 L90"),
        ("63,125,250", "63 125 250"),
        ("p1,p2,p3", "p1 p2 p3"),
        ("score_1,score_2", "score_1 score_2"),
        ("mos_pred,dnsmos,visqol_mos", "mos_pred dnsmos visqol_mos"),
        ("score", "score"),
        ("MOS", "MOS"),
        ("centroid_mean,centroid_sd,flux_mean,flux_sd", "centroid_mean centroid_sd flux_mean flux_sd"),
        ("Articulation_index,duration,Hearing_model", "Articulation_index duration Hearing_model"),
        ("MOS,pesq", "pesq"),
        ("score,pesq,stoi", "pesq stoi"),
        ("mean,sd,n,loudness", "loudness"),
        ("subjective,ci,model_1,model_2", "model_1 model_2"),
        ("mos,mos_std,votes,median,pesq", "pesq"),
        ("listener_1,listener_2,mean,pesq", "pesq"),
        ("pesq,age,timestamp,response_time", "pesq"),
    ],
)
def test_which_columns_are_metrics(header, expected):
    values = np.random.default_rng(0).random((3, header.count(",") + 1))
    body = [",".join([name, *map(str, row)]) for name, row in zip("abc", values, strict=True)]
    assert " ".join(metrics(" | ".join([f"stimulus,{header}", *body])).table.columns) == expected


def test_ratings_ids_and_a_saved_index_are_not_metrics():
    table = ",id,stimulus,system_id,L1,L2,L3,order,loudness | 0,7,fan,1,1,2,3,2,7 | 1,8,hum,2,3,4,4,1,9"
    found = metrics(table)
    assert found.table.to_dict() == {"loudness": {"fan": 7, "hum": 9}}
    assert found.info["system_id"].tolist() == ["1", "2"]
    assert list(read(table).listeners) == ["L1", "L2", "L3"]


@pytest.mark.parametrize(
    "table",
    [
        "stimulus,loud,sharp | fan,1,2.5 | hum,3,4.5",
        ",loud,sharp | fan,1,2.5 | hum,3,4.5",
        "sharp,loud,Teil | 2.5,1,fan | 4.5,3,hum",
        '"loud"\t"sharp" | "fan"\t1\t2.5 | "hum"\t3\t4.5',
        "stimulus,metric,value,unit | fan,loud,1,sone | fan,sharp,2.5,acum | hum,sharp,4.5,acum | hum,loud,3,sone",
        "file,model,prediction | fan,loud,1 | fan,sharp,2.5 | hum,sharp,4.5 | hum,loud,3",
        "metric,fan,hum | loud,1,3 | sharp,2.5,4.5",
        "stimulus,loud,sharp | ,[sone],[acum] | fan,1,2.5 | hum,3,4.5",
        "stimulus,loud,sharp | fan,1,2.5 | hum,3,4.5 | fan,1,2.5",
        "stimulus   loud  sharp | fan        1     2.5 | hum        3     4.5",
    ],
)
def test_layouts_of_metrics(table):
    assert metrics(table).table.to_dict() == {"loud": {"fan": 1, "hum": 3}, "sharp": {"fan": 2.5, "hum": 4.5}}


def test_a_row_of_units_is_kept():
    assert metrics("stimulus,loud | ,[sone] | fan,1 | hum,3").units == {"loud": "sone"}


def test_channels_are_asked_about_and_conflicts_refused():
    table = "stimulus,channel,loud | fan,left,1 | fan,right,2 | hum,left,3 | hum,right,4"
    with pytest.raises(pc.DataError, match=r"“channel”.*where="):
        metrics(table)
    assert metrics(table, where={"channel": "right"}).table["loud"].tolist() == [2, 4]
    with pytest.raises(pc.DataError, match="Rows 2 and 4 give “fan” two values of “loud”"):
        metrics("stimulus,loud | fan,1 | hum,3 | fan,2")


def test_gaps_and_infinities_in_metrics_are_gaps_and_are_said():
    found = metrics("stimulus,loud,sharp | fan,inf,1 | hum,#DIV/0!,2 | whine,3,1e999")
    assert found.table.isna().sum().to_dict() == {"loud": 2, "sharp": 1}
    assert said(found, "3 in all")


def test_rows_are_joined_by_order_only_when_asked():
    for source in (file("1.5,2 | 3.5,4"), pd.DataFrame({"loud": [1.5, 3.5]}), file(",loud | 0,1.5 | 1,3.5")):
        with pytest.raises(pc.DataError, match="by_row_order=True"):
            pc.read_metrics(source)
    assert metrics("1.5,2 | 3.5,4", by_row_order=True).table["Column 1"].to_dict() == {"Row 1": 1.5, "Row 2": 3.5}


def test_several_tables_join_by_name():
    first, second = "stimulus,loud | Fan,1 | car2,2", "file,sharp,loud | fan.WAV,5,1 | car20,6,3"
    joined = pc.read_metrics([file(first), file(second)]).table
    assert joined.fillna(0).to_dict("split") == {
        "index": ["Fan", "car2", "car20"],
        "columns": ["loud", "sharp"],
        "data": [[1, 5], [2, 0], [3, 6]],
    }


def test_a_metric_that_two_tables_give_differently_is_kept_twice():
    joined = pc.read_metrics([file("stimulus,loud | fan,1 | hum,2"), file("stimulus,loud | fan,7 | hum,2")])
    assert joined.table.loc["fan"].tolist() == [1, 7]
    assert said(joined, "both are kept")


@pytest.mark.parametrize("write", [to_csv, lambda table: to_excel([("Metrics", table)])])
def test_our_own_downloads_read_back(write):
    names = pd.Index(["=1+1", "-6 dB", "+3", "@home", "it's", "04"], name="Stimulus")
    table = pd.DataFrame(np.round(np.random.default_rng(0).normal(size=(6, 2)), 12), names, ["=cmd", "-x"])
    assert pc.read_metrics(io.BytesIO(write(table))).table.to_dict() == table.to_dict()


def test_a_data_frame_keeps_every_digit_and_its_index():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 3)) * [1e-12, 1, 1e17], list("abcde"), list("xyz"))
    assert pc.read_metrics(table).table.to_dict() == table.to_dict()
    assert list(pc.read_metrics(table.set_axis([11, 12, 13, 14, 20])).table.index) == ["11", "12", "13", "14", "20"]
