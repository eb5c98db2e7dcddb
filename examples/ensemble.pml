# The engrailed homeodomain by NMR: how far its 25 models differ, and S2 predicted from all of them.
import pymol_flex

fetch 2jwt, homeodomain
flex_ensemble homeodomain, rmsf
flex_save ensemble_rmsf.csv, homeodomain
flex_ensemble homeodomain, s2
flex_save ensemble_s2.csv, homeodomain

predict_s2 homeodomain
flex_select mobile, homeodomain

set all_states
orient homeodomain
zoom homeodomain, -5
flex_figure ensemble.png, homeodomain, width=12cm, profile=1, orient=0
