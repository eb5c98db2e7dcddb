"""The command line. Its choices come from the tables of quantities, models and formats."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from ..errors import FlexError
from ..models import MODELS, predictable
from ..models.model import Options
from ..version import __version__
from .jobs import FORMATS
from .settings import Settings, sites

_PLDDT = {"auto": None, "0": False, "1": True}


def parser() -> argparse.ArgumentParser:
    """The parser of `flexcore` and its subcommand."""
    top = argparse.ArgumentParser("flexcore", description="Predict protein flexibility.")
    top.add_argument("--version", action="version", version=__version__)
    models = [f"  {m.quantity.word:9}{m.name:12}{m.summary}" for m in MODELS]
    predict = top.add_subparsers(dest="command", required=True).add_parser(
        "predict",
        help="predict for files and folders",
        description="Predict for PDB, mmCIF and FASTA files, gzipped or not. Rerun to resume.",
        epilog="\n".join(["models; the default is the first that can do what is asked:", *models]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    predict.add_argument("inputs", nargs="+", type=Path, metavar="FILE_OR_FOLDER")

    add = predict.add_argument_group("what to predict").add_argument
    add("-q", "--quantity", type=str.lower, choices=list(predictable()), help="see the models")
    add("-m", "--model", type=str.lower, choices=sorted({model.name for model in MODELS}))
    add("--site", type=str.lower, choices=list(sites()), help="where order parameters are wanted")
    add("--atoms", action="store_true", help="a value for every heavy atom")
    add("--crystal", action="store_true", help="add the packing of symmetry mates")
    add("--scale", action="store_true", help="B in square angstroms")
    add(
        "--plddt",
        type=str.lower,
        choices=list(_PLDDT),
        default="auto",
        help="0 ignores a predicted model's confidence, 1 insists that the B column holds it",
    )
    add(
        "--context",
        type=str.lower,
        choices=["file", "chain"],
        default="file",
        help="a residue's surroundings: the whole file (default), or its chain alone",
    )
    add("--state", type=int, default=0, help="one model of each file (default: all)")
    add("--weights", default="", metavar="FOLDER", help="a copy of ESM-2, for --model esm")

    add = predict.add_argument_group("how to run").add_argument
    add("-o", "--out", type=Path, default="flexcore-out", help="folder (default: %(default)s)")
    add(
        "-f",
        "--format",
        type=str.lower,
        choices=FORMATS,
        default="csv",
        help="pdb and cif fill the B column (default: %(default)s)",
    )
    add("--redo", action="store_true", help="make finished outputs again, and keep them as .old")
    add("-j", "--jobs", type=int, default=1, help="processes (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler whose workers can read the inputs")
    return top


def in_shell_words(message: str) -> str:
    """A message with the commands' arguments, such as context=chain, spelt as options."""
    message = re.sub(r"\b(crystal|scale|atoms)=1\b", r"--\1", message)
    message = re.sub(r"\b(crystal|scale|atoms)=0\b", r"no --\1", message)
    return re.sub(r"\b(context|model|plddt|site|state|weights)=(?=\w)", r"--\1 ", message)


def settings_of(args: argparse.Namespace) -> Settings:
    """What parsed arguments ask for."""
    if args.jobs < 1:
        raise FlexError("--jobs must be 1 or more")
    if args.state < 0:
        raise FlexError("--state counts from 1; 0 takes all models")
    # Whole, as a Dask worker has its own working folder.
    weights = str(Path(args.weights).resolve()) if args.weights else ""
    return Settings(
        quantity=args.quantity or "",
        model=args.model or "",
        site=args.site or "",
        atoms=args.atoms,
        by_chain=args.context == "chain",
        state=args.state,
        format=args.format,
        options=Options(
            crystal=args.crystal, scale=args.scale, weights=weights, plddt=_PLDDT[args.plddt]
        ),
    )
