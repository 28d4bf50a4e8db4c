import pytest

import percepcore as pc
from tests.io.tables import read, said, shape, wins


@pytest.mark.parametrize(
    "table",
    [
        "listener,a,b,chosen | x,fan,hum,fan | x,fan,tick,tick | x,tick,hum,tick",
        "Subject,Stimulus A,Stimulus B,Choice | x,fan,hum,FAN | x,fan,tick,Tick | x,tick,hum,tick",
        "listener,left,right,answer | x,fan,hum,left | x,fan,tick,right | x,tick,hum,Left",
        "listener,sound1,sound2,preference | x,fan,hum,1 | x,fan,tick,2 | x,tick,hum,1",
        "judge,model_a,model_b,winner | x,fan,hum,model_a | x,fan,tick,model_b | x,tick,hum,model_a",
        "id,first,second,response,rt | x,fan,hum,A,1.2 | x,fan,tick,B,0.8 | x,tick,hum,a,2.2",
        "listener,Links,Rechts,Sieg | x,fan,hum,fan | x,fan,tick,tick | x,tick,hum,tick",
        "listener,winner,loser | x,fan,hum | x,tick,fan | x,tick,hum",
        "loser,winner | hum,fan | fan,tick | hum,tick",
        "player1,player2,win1,win2 | fan,hum,1,0 | fan,tick,0,1 | tick,hum,1,0",
        ",fan,hum,tick | fan,0,1,0 | hum,0,0,0 | tick,1,1,0",
        "sound,fan,hum,tick | Tick,1,1,- | Fan,-,1,0 | Hum,0,-,0",
        ",fan,hum,tick,Total | fan,,1,0,1 | hum,0,,0,0 | tick,1,1,,2 | Total,1,2,0,3",
        "fan,hum,tick | 0,1,0 | 0,0,0 | 1,1,0",
        "id,fan:hum,fan:tick,hum:tick | x,1,-1,-1",
        "listener,fan vs hum,fan vs tick,hum vs tick | x,fan,tick,tick",
    ],
)
def test_layouts_of_pairs(table):
    assert wins(read(table)) == {"fan>hum": 1, "tick>fan": 1, "tick>hum": 1}


@pytest.mark.parametrize("tie", ["tie", "Equal", "no preference", "=", "0"])
def test_a_tie_is_half_a_win_each(tie):
    chosen = "2" if tie == "0" else "hum"
    assert wins(read(f"a,b,chosen | fan,hum,{tie} | fan,hum,{chosen}")) == {"fan>hum": 0.5, "hum>fan": 1.5}


def test_stimuli_called_a_and_b():
    assert wins(read("left,right,chosen | B,A,A | C,A,C | B,C,B")) == {"A>B": 1, "C>A": 1, "B>C": 1}
    assert wins(read("left,right,chosen | B,A,A | C,D,A | D,C,B")) == {"B>A": 1, "C>D": 2}


def test_stimuli_that_go_by_numbers():
    assert wins(read("a,b,chosen | 2,1,1 | 3,1,3 | 2,3,2")) == {"1>2": 1, "3>1": 1, "2>3": 1}
    assert wins(read("a,b,chosen | 2,1,1 | 3,4,1 | 4,3,2")) == {"2>1": 1, "3>4": 2}
    assert wins(read(",1,2,3 | 1,0,5,0 | 2,2,0,0 | 3,0,1,0")) == {"1>2": 5, "2>1": 2, "3>2": 1}


@pytest.mark.parametrize("second", ["0", "-1"])
def test_codes_that_could_go_either_way_are_asked_about(second):
    table = f"a,b,chosen | fan,hum,1 | fan,tick,{second}"
    with pytest.raises(pc.DataError, match="coding="):
        read(table)
    assert wins(read(table, coding=f"1/{second}")) == {"fan>hum": 1, "tick>fan": 1}
    assert wins(read(table, coding=f"{second}/1")) == {"hum>fan": 1, "fan>tick": 1}


def test_a_choice_of_neither_is_reported_with_its_row():
    with pytest.raises(pc.DataError, match="Row 3 of column “chosen” holds “hun”"):
        read("a,b,chosen | fan,hum,fan | fan,hum,hun | hum,fan,hum")


def test_blank_choices_and_self_pairs_are_counted():
    test = read("a,b,chosen | fan,hum,fan | fan,hum, | fan,fan,fan")
    assert wins(test) == {"fan>hum": 1}
    assert said(test, "no choice: 1 row") and said(test, "with itself: 1 choice")


def test_a_count_column_weighs_each_row():
    assert wins(read("winner,loser,count | fan,hum,7 | hum,fan,3")) == {"fan>hum": 7, "hum>fan": 3}


def test_a_matrix_of_shares_needs_the_size_of_the_jury():
    table = ",fan,hum | fan,0.5,0.7 | hum,0.3,0.5"
    with pytest.raises(pc.DataError, match="jury_size="):
        read(table)
    assert wins(read(table, jury_size=10)) == pytest.approx({"fan>hum": 7, "hum>fan": 3})


def test_a_bare_matrix_is_named_by_order_when_asked():
    with pytest.raises(pc.DataError, match="by_row_order"):
        read("0,7,2 | 3,0,1 | 8,9,0")
    assert wins(read("0,7,2 | 3,0,1 | 8,9,0", by_row_order=True))["Row 3>Row 2"] == 9


def test_a_square_table_of_ratings_is_no_matrix():
    assert shape(read("listener,1,2,3 | 1,4,2,3 | 2,5,1,3 | 3,4,2,2")) == ("Ratings", "1 2 3", "1, 2, 3")
