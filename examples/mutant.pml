# What does cutting off the last helix do? For a real mutant, load its structure as "mutant".
import pymol_flex

load $PYMOL_DATA/demo/il2.pdb, wild
create mutant, wild and not resi 113-133
flex_diff wild, mutant, file=mutant_plot.png
flex_figure mutant.png, wild or mutant
