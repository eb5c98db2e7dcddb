# Prediction against experiment. Here the experiment is the B column of a crystal structure.
# For order parameters, read them first:  flex_load bmr6470_3.str, myprot
import pymol_flex

load $PYMOL_DATA/demo/1tii.pdb, toxin
predict_b toxin, crystal=1
flex_compare toxin and chain A, file=experiment.png, residual=1
flex_analyze toxin, measured, experiment_analysis.png
