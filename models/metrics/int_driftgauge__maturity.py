def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.maturity import learn_maturities

    dbt.config(materialized="driftgauge_table")
    engine = connect(session, dbt.this)
    return learn_maturities(
        engine,
        delays=engine.name(dbt.ref("int_driftgauge__label_delays")),
    )
