# Fit S2 to the R1, R2 and NOE of ubiquitin, and set it against the depositors' own fit.
# Download https://bmrb.io/ftp/pub/bmrb/entry_directories/bmr6470/bmr6470_3.str first.
import pymol_flex

fetch 1d3z, ubiquitin
fetch 1d3z, deposited
flex_load bmr6470_3.str, ubiquitin, quantity=s2, field=600
flex_load bmr6470_3.str, deposited
flex_compare ubiquitin, result=s2 loaded, other=deposited, file=relaxation_check.png

flex_plot relaxation.png, ubiquitin, result=r1 + r2 + noe + s2
flex_save relaxation.csv, ubiquitin
