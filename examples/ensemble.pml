# An NMR ensemble: how far its models differ, and S2 predicted from all of them.
# With your own, load it in place of the stand-in:  fetch 1d3z, nmr
import os
import pymol_flex
cmd.run(os.path.join(os.path.dirname(__script__), "stand_ins.py"))
stand_in_ensemble nmr

flex_ensemble nmr, rmsf
flex_save ensemble_rmsf.csv, nmr
flex_ensemble nmr, s2
flex_save ensemble_s2.csv, nmr

predict_s2 nmr
flex_select mobile, nmr
flex_figure ensemble.png, nmr, width=12cm, profile=1
