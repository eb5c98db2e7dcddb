# HMGB1 from AlphaFold DB: two boxes, a linker and an acidic tail.
# Download the PDB file at https://alphafold.ebi.ac.uk/entry/P09429 as AF-P09429-F1.pdb.
import pymol_flex

load AF-P09429-F1.pdb, hmgb1
select confident, hmgb1 and b > 70
predict_s2 hmgb1
flex_figure alphafold.png, hmgb1, width=12cm, profile=1
flex_save alphafold_confident.csv, confident

# Put pLDDT back in the b column.
flex_restore hmgb1
