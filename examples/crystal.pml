# Which loops does the lattice hold still? They come out blue.
import pymol_flex

load $PYMOL_DATA/demo/1tii.pdb, toxin
flex_feature toxin, crystal_effect
flex_figure crystal.png, toxin, width=12cm, profile=1
