"""Pure functions from arrays to statistics. Nothing here knows about dbt or a database."""
