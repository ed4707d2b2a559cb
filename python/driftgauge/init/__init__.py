"""`driftgauge init`: from a log and a reference to a dbt project that is ready to build."""
