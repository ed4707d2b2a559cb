def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.estimates import fit_calibrators
    from driftgauge.measure.scans import Plan, monitor_settings

    dbt.config(materialized="driftgauge_store")
    engine = connect(session, dbt.this)
    return fit_calibrators(
        engine,
        Plan(engine, dbt.ref("int_driftgauge__allowed_scans")),
        monitor_settings(engine, dbt.ref("driftgauge__monitors")),
        labels=engine.name(dbt.ref("int_driftgauge__labels")),
    )
