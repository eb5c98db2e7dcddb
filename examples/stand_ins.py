"""Made-up structures, so that the examples run offline with what PyMOL ships."""

import numpy as np
from pymol import cmd
from scipy.spatial.transform import Rotation


@cmd.extend
def stand_in_ensemble(name: str) -> None:
    """Interleukin-2 in ten states, with its ends turned at random."""
    cmd.load("$PYMOL_DATA/demo/il2.pdb", name)
    rng = np.random.default_rng(0)
    for state in range(2, 11):
        cmd.create(name, name, 1, state)
        for end, pivot in (("4-5", 6), ("4-6", 7), ("132-133", 131), ("133", 132)):
            origin = cmd.get_coords(f"{name} and resi {pivot} and name CA", state)[0].tolist()
            axis, angle = rng.normal(size=3).tolist(), rng.normal(0, 20)
            cmd.rotate(axis, angle, f"{name} and resi {end}", state, camera=0, origin=origin)


@cmd.extend
def stand_in_model(name: str) -> None:
    """Interleukin-2 with an extended tail of low confidence."""
    cmd.load("$PYMOL_DATA/demo/il2.pdb", "_core")
    cmd.fab("GSEKTAQNDSLGESAKRTQE", "_tail", resi=134, ss=2)
    anchor, tail = cmd.get_coords("_core and resi 133 and name C")[0], cmd.get_coords("_tail")
    outwards = anchor - cmd.get_coords("_core").mean(0)
    outwards /= np.linalg.norm(outwards)
    turn = Rotation.align_vectors([outwards], [tail.mean(0) - tail[0]])[0]
    cmd.load_coords(turn.apply(tail - tail[0]) + anchor + 1.33 * outwards, "_tail")
    cmd.create(name, "(_core or _tail) and not hydro and not name OXT")
    cmd.delete("_core _tail")
    cmd.bond(f"{name} and resi 133 and name C", f"{name} and resi 134 and name N")
    cmd.show_as("cartoon", name)
    cmd.alter(name, "chain = segi = ''; b = 35 if resv > 133 else 92")
