# Adenylate kinase: how far each residue moves, and whether its slow modes close it.
import pymol_flex

fetch 4akeA, open
fetch 1akeA, closed
disable closed

predict_rmsf open
flex_figure motion.png, open, width=12cm, profile=1

flex_modes open, against=closed, file=motion.nmd
orient open_mode*
bg_color white
set opaque_background
png motion_mode.png, 800, 700, ray=1
