def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.scans import Plan
    from driftgauge.measure.vectors import measure_vectors

    dbt.config(materialized="driftgauge_store")
    engine = connect(session, dbt.this)
    return measure_vectors(
        engine,
        Plan(engine, dbt.ref("int_driftgauge__allowed_scans")),
        reference_vectors=engine.name(dbt.ref("driftgauge_store__reference_vectors")),
        pending_parts=engine.name(dbt.ref("int_driftgauge__pending_parts")),
    )
