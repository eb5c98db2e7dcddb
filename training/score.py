"""Score every model and the peers through the shipped code. Prints Markdown tables."""

from __future__ import annotations

from .datasets.folder import arguments
from .evaluate import atoms, b, methyl, motion, s2

PARTS = {
    "structure": b.score_structure,
    "set364": b.score_set364,
    "atoms": atoms.score_atoms,
    "methyl": methyl.score_methyl,
    "rmsf": motion.score_rmsf,
    "modes": motion.score_modes,
    "sequence": b.score_sequence,
    "s2": s2.report,
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    args = parser.parse_args()
    for part in args.only:
        PARTS[part](args.data, args.split)


if __name__ == "__main__":
    main()
