def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.performance import measure_performance
    from driftgauge.measure.scans import monitor_settings

    dbt.config(materialized="driftgauge_store")
    engine = connect(session, dbt.this)
    return measure_performance(
        engine,
        monitor_settings(engine, dbt.ref("driftgauge__monitors")),
        parts=engine.name(dbt.ref("int_driftgauge__ledger_parts")),
        labelled=engine.name(dbt.ref("int_driftgauge__labelled")),
    )
