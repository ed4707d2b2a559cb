def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.measure.numeric import measure_distances
    from driftgauge.measure.scans import Plan

    dbt.config(materialized="driftgauge_table")
    # Either scan keeps every core busy. Side by side they take longer, and more memory.
    dbt.ref("int_driftgauge__numeric_scan")
    engine = connect(session, dbt.this)
    return measure_distances(
        engine,
        Plan(engine, dbt.ref("int_driftgauge__allowed_scans")),
        reference_values=engine.name(dbt.ref("driftgauge_store__reference_values")),
        pending_parts=engine.name(dbt.ref("int_driftgauge__pending_parts")),
    )
