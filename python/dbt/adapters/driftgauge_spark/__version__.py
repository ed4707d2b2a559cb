from driftgauge import __version__ as version

__all__ = ["version"]
