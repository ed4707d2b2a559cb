def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.scans import Plan
    from driftgauge.measure.vectors import freeze_vectors

    dbt.config(materialized="driftgauge_store")
    engine = connect(session, dbt.this)
    return freeze_vectors(
        engine,
        Plan(engine, dbt.ref("int_driftgauge__allowed_scans")),
    )
