"""Which folders become which packages. The rest is in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    packages=[
        *find_packages(include=["flexcore*"]),
        "pymol_flex",
        "pymol_flex.icons",
        *(f"pymol_flex.{name}" for name in find_packages("plugin")),
    ],
    package_dir={"flexcore": "flexcore", "pymol_flex": "plugin", "pymol_flex.icons": "icons"},
    package_data={"flexcore.models.weights": ["*.npz"], "pymol_flex.icons": ["*.svg"]},
)
