"""Seeded traffic for two invented models, and the telling of what driftgauge finds in it."""
