"""The pages, in the order of the work."""

TITLES = {
    "upload": "Upload data",
    "listeners": "Listeners and scores",
    "sounds": "Sound metrics",
    "compare": "Compare measures",
    "ranking": "Monte Carlo ranking",
    "model": "Sparse model builder",
    "predict": "Predict",
    "share": "Save and share",
}
