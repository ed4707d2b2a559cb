def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.inputs import inspect_inputs

    dbt.config(materialized="driftgauge_table")
    engine = connect(session, dbt.this)
    return inspect_inputs(
        engine,
        requests=engine.name(dbt.ref("int_driftgauge__requested_inputs")),
        known_types=engine.name(dbt.ref("int_driftgauge__known_types")),
    )
