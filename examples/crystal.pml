# Which loops of PyrR does the lattice hold still? They come out blue.
import pymol_flex

fetch 1a3c, pyrr
hide everything, not polymer
flex_feature pyrr, crystal_effect
flex_figure crystal.png, pyrr, width=12cm, profile=1
