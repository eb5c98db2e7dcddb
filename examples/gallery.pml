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
color gray90, ubiquitin
predict_s2 ubiquitin, site=methyl
flex_figure result_side_chains.png, ubiquitin, 600, 480, dpi=200

fetch 4akeA, kinase
predict_rmsf kinase
flex_figure result_motion.png, kinase, 600, 480, dpi=200

# A flavodoxin that the model never saw.
fetch 1rcf, flavodoxin
flex_feature flavodoxin, b_norm
predict_b flavodoxin, crystal=1
hide everything, not polymer
flex_figure result_experiment.png, flavodoxin, 600, 480, dpi=200, result=predicted + b_norm b column, letters=0
