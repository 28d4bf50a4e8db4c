"""``percepcore metrics FOLDER -o metrics.csv``: the pool of sound metrics for a large collection."""

import argparse
import os
import sys
from pathlib import Path

from tqdm import tqdm

from percepcore.audio import audio_metrics
from percepcore.audio.catalogue import FAMILIES
from percepcore.audio.pool import marked_table
from percepcore.audio.zwicker import FIELDS
from percepcore.data import DataError, count
from percepcore.io import export

STEPS = 1_000_000


def main(argv: list[str]) -> int:
    """Returns 0 if a table was written, even though some sounds may have been left out, and 1 if not."""
    parser = _parser()
    options = vars(parser.parse_args(argv))
    output = options.pop("output")
    # Checked first: the work may take hours.
    if output.suffix.lower() != ".csv" or output.is_dir() or not output.parent.is_dir():
        parser.error(f"the output must be a .csv file in a folder that exists, which {output} is not")
    if not os.access(output if output.exists() else output.parent, os.W_OK):
        parser.error(f"there is no permission to write {output}")
    try:
        with tqdm(total=STEPS, desc="Measuring", bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:
            metrics = audio_metrics(**options, progress=lambda done: bar.update(round(done * STEPS) - bar.n))
        output.write_bytes(export.to_csv(marked_table(metrics)))
    except (DataError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. Nothing was written.", file=sys.stderr)
        return 130
    for note in dict.fromkeys([metrics.audio["description"], *metrics.notes]):
        print(note, file=sys.stderr)
    if options["mean_level_dba"] is not None:
        print(
            f"To give new sounds the same gain: --full-scale-db {metrics.audio['full_scale_db']:.4f}", file=sys.stderr
        )
    sounds, columns = metrics.table.shape
    print(f"Wrote {count(columns, 'metric')} of {count(sounds, 'sound')} to {output}.")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("percepcore metrics", description="Compute sound metrics from audio files.")
    add = parser.add_argument
    add("paths", nargs="+", metavar="FOLDER", help="folders (with their subfolders), audio files or ZIPs")
    add("-o", "--output", type=Path, required=True, metavar="FILE.csv", help="the table to write")
    calibration = parser.add_argument_group(
        "calibration", "Give one. Otherwise a full-scale sine is 100 dB, and the table is marked as not calibrated."
    )
    one = calibration.add_mutually_exclusive_group().add_argument
    one("--pascals", action="store_true", help="the samples are pascals")
    one("--full-scale-db", type=float, metavar="DB", help="the level of a full-scale sine")
    one("--calibrator", metavar="FILE", help="a calibrator recording, made with the same gain")
    one("--mean-level-dba", type=float, metavar="DB", help="not calibrated: set the sounds' mean level to this")
    calibration.add_argument("--calibrator-db", type=float, default=94.0, metavar="DB", help="its level (default: 94)")
    add("--field", choices=list(FIELDS), default="free", help="the sound field for loudness (default: free)")
    add("--families", nargs="+", choices=list(FAMILIES), metavar="NAME", help=f"some of: {', '.join(FAMILIES)}")
    add("--jobs", type=int, default=-1, metavar="N", help="threads (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="use the Dask cluster at this address in place of threads")
    return parser
