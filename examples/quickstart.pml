# Colour interleukin-2 by predicted order parameter, and save a picture.
import pymol_flex

load $PYMOL_DATA/demo/il2.pdb, il2
predict_s2 il2
flex_figure quickstart.png, il2
