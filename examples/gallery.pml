# The README's pictures: one of each main result, all of one size.
import pymol_flex

fetch 2jwt, homeodomain
predict_s2 homeodomain
flex_figure result_s2.png, homeodomain, 600, 480, dpi=200

fetch 2rn2, rnase_h
predict_b rnase_h
flex_color rnase_h, putty=1
flex_figure result_b.png, rnase_h, 600, 480, dpi=200

fetch 1d3z, ubiquitin
remove ubiquitin and hydrogens
color gray90, ubiquitin
show sticks, ubiquitin and (sidechain or name CA) and resn ALA+ILE+LEU+MET+THR+VAL
set sphere_scale, 0.45, ubiquitin
predict_s2 ubiquitin, site=methyl
flex_figure result_side_chains.png, ubiquitin, 600, 480, dpi=200

fetch 4akeA, kinase
predict_rmsf kinase
flex_figure result_motion.png, kinase, 600, 480, dpi=200

# A flavodoxin that the model never saw.
fetch 1rcf, predicted
fetch 1rcf, measured
predict_b predicted, crystal=1
flex_feature measured, b_norm
hide everything, not polymer
flex_figure result_experiment.png, predicted or measured, 600, 480, dpi=140, letters=0
