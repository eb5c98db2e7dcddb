# Predicted against crystallographic B, for a flavodoxin that the model never saw.
import pymol_flex

fetch 1rcf, flavodoxin
predict_b flavodoxin, crystal=1
flex_compare flavodoxin, file=experiment.png
flex_analyze flavodoxin, measured, experiment_analysis.png
