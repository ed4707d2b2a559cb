def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.numeric import sort_references
    from driftgauge.measure.scans import Plan

    dbt.config(materialized="driftgauge_store")
    engine = connect(session, dbt.this)
    return sort_references(
        engine,
        Plan(engine, dbt.ref("int_driftgauge__allowed_scans")),
    )
