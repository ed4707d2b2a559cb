def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.guard import guard_logs

    dbt.config(materialized="driftgauge_store")
    engine = connect(session, dbt.this)
    return guard_logs(
        engine,
        targets=engine.name(dbt.ref("int_driftgauge__guard_targets")),
    )
