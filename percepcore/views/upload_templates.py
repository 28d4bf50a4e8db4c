"""Small tables with made-up values, for users to fill in."""

import pandas as pd

SOUNDS = ["Sound A", "Sound B", "Sound C", "Sound D"]

TEMPLATES = {
    "Ratings, one row a rating": pd.DataFrame(
        {
            "listener": ["Listener 1"] * 4 + ["Listener 2"] * 4,
            "stimulus": SOUNDS * 2,
            "rating": [72, 41, 55, 18, 80, 35, 61, 24],
        }
    ),
    "Ratings, one column a listener": pd.DataFrame(
        {"stimulus": SOUNDS, "Listener 1": [72, 41, 55, 18], "Listener 2": [80, 35, 61, 24]}
    ),
    "Scores": pd.DataFrame({"stimulus": SOUNDS, "score": [76, 38, 58, 21], "sd": [9.5, 12.1, 10.4, 8.2], "n": 20}),
    "Paired comparisons": pd.DataFrame(
        [("Listener 1", a, b, a) for place, a in enumerate(SOUNDS) for b in SOUNDS[place + 1 :]],
        columns=["listener", "stimulus A", "stimulus B", "chosen"],
    ),
    "Metrics": pd.DataFrame(
        {
            "stimulus": SOUNDS,
            "system": ["old", "old", "new", "new"],
            "loudness": [14.2, 8.1, 11.6, 5.3],
            "sharpness": [1.31, 1.52, 1.18, 1.07],
        }
    ),
}
