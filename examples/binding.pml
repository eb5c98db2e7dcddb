# What does its receptor do to growth hormone (chain A)? What binding stiffens comes out blue.
import pymol_flex

fetch 3hhr, complex
color gray70, complex
select hormone, complex and chain A
flex_diff hormone, hormone, b, first_context=chain
flex_color complex, minimum=-0.6, maximum=0.6
flex_figure binding.png, complex, width=12cm, profile=1
