"""Where values come from. These words are saved in sessions and tables."""

PREDICTED = "predicted"
LOADED = "loaded"  # from a file of measurements
LOADED_PREDICTION = "loaded prediction"  # from a file that says a model made them
ENSEMBLE = "ensemble"  # measured over states
B_COLUMN = "b column"
COMPUTED = "computed"  # a feature of the structure, or a difference of two results

# Format 1 kept no origin, only these names in place of a model's.
_OF_FORMAT_1 = {"measured": LOADED, "ensemble": ENSEMBLE, "b column": B_COLUMN}
_MODELS_OF_FORMAT_1 = ("network", "perceptron", "contact", "sequence", "esm", "svr")


def of_format_1(model: str, is_predictable: bool) -> str:
    """The origin of values that format 1 stored under a `model`.

    `is_predictable` says that their quantity is one that models give, and no difference of one.
    """
    if model in _OF_FORMAT_1:
        return _OF_FORMAT_1[model]
    names = model.removesuffix(" in crystal").split("+")
    if is_predictable and any(name in _MODELS_OF_FORMAT_1 for name in names):
        return PREDICTED
    return COMPUTED
