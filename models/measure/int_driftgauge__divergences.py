def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.divergences import measure_divergences

    dbt.config(materialized="driftgauge_table")
    engine = connect(session, dbt.this)
    return measure_divergences(
        engine,
        comparisons=engine.name(dbt.ref("int_driftgauge__psi")),
    )
