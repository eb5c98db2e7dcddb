# A predicted model, with a long tail and with pLDDT in the b column, which is kept.
# With your own, load it in place of the stand-in:  load AF-P60568-F1-model_v4.cif, af
import os
import pymol_flex
cmd.run(os.path.join(os.path.dirname(__script__), "stand_ins.py"))
stand_in_model af

select confident, af and b > 70
predict_s2 af
flex_figure alphafold.png, af, width=12cm, profile=1
flex_save alphafold_confident.csv, confident
flex_restore af
