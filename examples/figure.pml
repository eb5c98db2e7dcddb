# A figure for a paper: ribonuclease H as putty, from two sides, over its profile, and its table.
import pymol_flex

fetch 2rn2, rnase_h
predict_b rnase_h
flex_color rnase_h, putty=1
flex_figure figure.png, rnase_h, profile=1, turn=180
flex_save figure.csv, rnase_h
