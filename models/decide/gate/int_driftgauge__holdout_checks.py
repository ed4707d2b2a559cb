def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.gate import check_holdouts

    dbt.config(materialized="driftgauge_table")
    engine = connect(session, dbt.this)
    return check_holdouts(engine, holdouts=engine.name(dbt.ref("int_driftgauge__holdouts")))
