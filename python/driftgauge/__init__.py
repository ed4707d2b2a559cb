"""The Python half of driftgauge: the kernels behind its dbt models, and the command line."""

__version__ = "0.1.0"
