def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.estimates import estimate_performance
    from driftgauge.measure.scans import Plan, monitor_settings

    dbt.config(materialized="driftgauge_store")
    engine = connect(session, dbt.this)
    return estimate_performance(
        engine,
        Plan(engine, dbt.ref("int_driftgauge__allowed_scans")),
        monitor_settings(engine, dbt.ref("driftgauge__monitors")),
        calibrators=engine.name(dbt.ref("driftgauge_store__calibrators")),
        pending_parts=engine.name(dbt.ref("int_driftgauge__pending_parts")),
    )
