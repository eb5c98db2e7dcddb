# Side chains of ubiquitin: S2 of the methyl axes, and a B for every heavy atom.
import pymol_flex

fetch 1d3z, ubiquitin
remove hydrogens
color gray90, ubiquitin
show sticks, ubiquitin and (sidechain or name CA) and resn ALA+ILE+LEU+MET+THR+VAL
set sphere_scale, 0.45, ubiquitin
predict_s2 ubiquitin, site=methyl
flex_figure side_chains.png, ubiquitin
flex_save side_chains.csv, ubiquitin

show sticks, ubiquitin
predict_b ubiquitin, atoms=1
flex_figure side_chains_b.png, ubiquitin
