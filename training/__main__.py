"""Rebuild the shipped models: `python -m training CORPORA [STAGE ...]`."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

import torch

from subtopic.models.loader import WEIGHTS_DIRECTORY
from training.boundaries.pipeline import write_accurate, write_fast
from training.cues import write_cues
from training.minutes.calibration import write_calibration
from training.minutes.context_model import write_context_model
from training.sources import read_sources
from training.tagger import tag_excerpts, write_tagger
from training.teacher import run_teacher
from training.thesaurus import write_thesaurus
from training.titles import write_titles
from training.titles.references import MIXTURE as TITLE_MIXTURE
from training.vectors import write_vocabulary
from training.wordnet import write_wordnet

_SEED = 0

# Each takes the corpora and output directories, and may read what the earlier ones wrote.
STAGES: dict[str, Callable[[Path, Path, Random], None]] = {
    "vocabulary": lambda corpora, out, rng: write_vocabulary(
        run_teacher(read_sources(corpora), rng), out
    ),
    "tagger": lambda corpora, out, rng: write_tagger(tag_excerpts(read_sources(corpora), rng), out),
    "wordnet": lambda corpora, out, rng: write_wordnet(out),
    "thesaurus": lambda corpora, out, rng: write_thesaurus(read_sources(corpora), out),
    "cues": lambda corpora, out, rng: write_cues(read_sources(corpora), out),
    "titles": lambda corpora, out, rng: write_titles(
        read_sources(corpora, TITLE_MIXTURE), out, rng
    ),
    "fast": write_fast,
    "accurate": write_accurate,
    "item-context": lambda corpora, out, rng: write_context_model(corpora, out),
    "item-calibration": lambda corpora, out, rng: write_calibration(corpora, out),
}


def main() -> None:
    """Run the stages in order, each from the same seed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the corpora directory")
    parser.add_argument("stages", nargs="*", choices=STAGES, help="by default, all")
    args = parser.parse_args()
    names = [name for name in STAGES if name in (args.stages or STAGES)]
    if len(names) > 1:
        # A process caches the models that it loads, so each stage gets a new one.
        for name in names:
            subprocess.run([sys.executable, "-m", "training", args.corpora, name], check=True)
        return
    print(f"Building {names[0]}", flush=True)
    torch.manual_seed(_SEED)
    STAGES[names[0]](args.corpora, WEIGHTS_DIRECTORY, Random(_SEED))


if __name__ == "__main__":
    main()
