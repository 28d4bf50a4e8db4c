"""Exports of test tools. The headers are the tools'; the values are made up."""

import pytest

import percepcore as pc
from tests.io.tables import metrics, read, rows, said, shape

MUSHRA = "trial_id,rating_stimulus,rating_score,rating_time,rating_comment"
SESSION = ["song,C1,40,9000,", "song,reference,100,9000,", "talk,C1,60,7000,", "talk,reference,95,7000,"]
STIMULI = "song / C1, song / reference, talk / C1, talk / reference"


def mushra(questions, *answers):
    return " | ".join(
        [f"session_test_id,{questions}{MUSHRA}", *(f"t,{who}{row}" for who in answers for row in SESSION)]
    )


@pytest.mark.parametrize(
    ("table", "listeners"),
    [
        (mushra("email,age,session_uuid,", "a@b.c,30,u1,", "a@b.c,30,u2,"), "u1 u2"),
        (mushra("name,age,", "Anna,30,", "Bo,30,"), "Anna Bo"),
        (mushra("age,gender,", "30,f,", "30,f,", "41,m,"), "Listener 1 Listener 2 Listener 3"),
        (mushra("email,", "a@b.c,", ",", ","), "Listener 1 Listener 2 Listener 3"),
        (mushra("", "", ""), "Listener 1 Listener 2"),
    ],
)
def test_webmushra_listeners(table, listeners):
    test = read(table)
    assert shape(test) == ("Ratings", listeners, STIMULI)
    assert list(test.info) == ["trial_id", "rating_stimulus"]
    with pytest.raises(pc.DataError, match="holds no metrics"):
        metrics(table)


def test_webmushra_pooled_by_condition():
    assert shape(read(mushra("name,", "Anna,"), stimulus="rating_stimulus"))[2] == "C1, reference"


@pytest.mark.parametrize("trial", ["training", "Training_2", "practice", "Entrainement", "Übung"])
def test_webmushra_training_and_long_comments(trial):
    table = mushra("name,", "Anna,") + f'\nt,Anna,{trial},C1,5,100,"too\nloud, ""I"" think"'
    assert shape(read(table))[2] == STIMULI
    assert said(read(table), f"training rows were left out: “{trial}”")
    assert shape(read(table, where={"trial_id": trial}))[2] == f"{trial} / C1"


def test_webmushra_rows_shifted_by_a_changed_questionnaire_are_refused():
    with pytest.raises(pc.DataError, match="Row 6 has"):
        read(mushra("name,", "Anna,", "Bo,30,").replace("9000,", "9000,ok"))
    with pytest.raises(pc.DataError, match="Row 6 of column “rating_score” holds “C1”"):
        read(mushra("name,", "Anna,", "Bo,30,"))
    with pytest.raises(pc.DataError, match="Row 6 of column “rating_score” holds “9000”"):
        read(mushra("name,age,", "Anna,30,", "Bo,"))


def test_webmushra_likert():
    test = read(
        "session_test_id,name,trial_id,stimuli_rating,stimuli,rating_time"
        ' | t,Anna,p," 4 ",C1,900 | t,Anna,p," NA ",C2,900 | t,Bo,p," 2 ",C1,800 | t,Bo,p," 1 ",C2,800'
    )
    assert rows(test) == [("Anna", "p / C1", 4), ("Bo", "p / C1", 2), ("Bo", "p / C2", 1)]


def test_webmushra_bs1116_gives_the_difference_grade():
    test = read(
        "session_test_id,name,trial_id,rating_reference,rating_non_reference,rating_reference_score,"
        "rating_non_reference_score,rating_time,choice_comment"
        " | t,Anna,song,reference,C1,5,3.8,900, | t,Anna,song,reference,C2,4.5,5,900,"
    )
    assert rows(test) == [("Anna", "song / C1", -1.2), ("Anna", "song / C2", 0.5)]


PAIRED = (
    "session_test_id,name,trial_id,choice_reference,choice_non_reference,choice_answer,choice_time,choice_comment"
    " | t,Anna,song,reference,C1,correct,9, | t,Anna,song,reference,C2,incorrect,9,"
    " | t,Bo,song,reference,C1,undecided,9, | t,Bo,song,reference,C2,unknown,9,"
)


def test_webmushra_paired_comparison():
    test = read(PAIRED)
    assert rows(test) == [
        ("Anna", "reference", "C1", 1, 0),
        ("Anna", "reference", "C2", 0, 1),
        ("Bo", "reference", "C1", 0.5, 0.5),
    ]
    assert said(test, "ABX")


def test_webmushra_detection_is_not_preference():
    expected = [("Anna", "song / C1", 1), ("Anna", "song / C2", 0), ("Bo", "song / C1", 0.5)]
    assert rows(read(PAIRED.replace("| t,", "| my_ABX,"))) == rows(read(PAIRED, layout="long")) == expected


def test_pymushra():
    test = read(
        ";wm_date;responses_score;questionaire_age;wm_id;questionaire_uuid;responses_time;wm_type;responses_stimulus"
        " | 0;2024-01-02;40;30;song;u1;900;mushra;C1 | 1;2024-01-02;90;30;song;u1;900;mushra;reference"
        " | 2;2024-01-02;;30;volume;u1;100;volume;"
    )
    assert rows(test) == [("u1", "song / C1", 40), ("u1", "song / reference", 90)]


def test_p808_votes_for_each_clip():
    table = (
        "file_url,n,MOS,std,95%CI,short_file_name,condition_num,vote_1,vote_2,vote_3"
        " | https://example.org/a.wav,3,2,1,1.13,a.wav,1,1,2,3 | https://example.org/b.wav,2,4.5,0.71,0.98,b.wav,2,4,5"
    )
    assert shape(read(table)) == ("Ratings", None, "a.wav, b.wav")
    assert pc.score(read(table)).table["score"].tolist() == [2, 4.5]
    assert read(table, layout="summary").table["ci95"].tolist() == [1.13, 0.98]
    with pytest.raises(pc.DataError, match="holds no metrics"):
        metrics(table)


def test_p808_for_each_condition_and_each_worker():
    assert read("condition_name,n,MOS,std,95%CI | c1,96,3,1,0.2 | c2,96,4,1,0.2").table["ci95"].tolist() == [0.2, 0.2]
    test = read(
        "HITId,workerid,file,short_file_name,vote"
        " | h1,W1,u/a.wav,a.wav,4 | h2,W2,u/a.wav,a.wav,3 | h2,W2,u/b.wav,b.wav,1"
    )
    assert shape(test) == ("Ratings", "W1 W2", "a.wav, b.wav")


def test_ansys_with_two_groups_of_participants():
    block = "Mean;Median;Standard deviation;Standard error;95% confidence interval width"
    table = f"""
        Test name ; Demo
        Method ; Comparative Evaluation

        Groups names;All participants; ; ; ;;Experts; ; ; ;
        ;{block};{block}
        fan;20;21;10;2;7.84;30;31;9;3;11.76
        hum;50;51;10;2;7.84;60;61;9;3;11.76"""
    with pytest.raises(pc.DataError, match="rating="):
        read(table)
    assert read(table, rating="Experts Mean").table.loc["hum"].tolist() == [60, 9, 3, 5.88, 9]
