# A figure for a paper: putty, with the profile beneath, and the numbers as a table.
import pymol_flex

load $PYMOL_DATA/demo/il2.pdb, il2
predict_b il2
flex_color il2, putty=1
flex_figure figure.png, il2, width=12cm, profile=1
flex_save figure.csv, il2
