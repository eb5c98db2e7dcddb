"""The commands. Their modules import numpy and flexcore only when a command runs."""
