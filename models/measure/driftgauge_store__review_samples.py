def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.review import draw_samples
    from driftgauge.measure.scans import monitor_settings

    dbt.config(materialized="driftgauge_store")
    engine = connect(session, dbt.this)
    return draw_samples(
        engine,
        monitor_settings(engine, dbt.ref("driftgauge__monitors")),
        parts=engine.name(dbt.ref("int_driftgauge__ledger_parts")),
        ledger=engine.name(dbt.ref("driftgauge_store__ledger")),
    )
