def model(dbt, session):
    from driftgauge.engines import connect
    from driftgauge.publish import publish

    dbt.config(materialized="driftgauge_table")
    engine = connect(session, dbt.this)
    tables = {
        "driftgauge__status": dbt.ref("driftgauge__status"),
        "driftgauge__verdicts": dbt.ref("driftgauge__verdicts"),
        "driftgauge__incidents": dbt.ref("driftgauge__incidents"),
        "driftgauge__signals": dbt.ref("driftgauge__signals"),
        "driftgauge__promotion_gate": dbt.ref("driftgauge__promotion_gate"),
        "driftgauge__windows": dbt.ref("driftgauge__windows"),
        "driftgauge__reference_bins": dbt.ref("driftgauge__reference_bins"),
        "driftgauge__histograms": dbt.ref("driftgauge__histograms"),
        "driftgauge__feature_drift": dbt.ref("driftgauge__feature_drift"),
        "driftgauge__data_quality": dbt.ref("driftgauge__data_quality"),
        "driftgauge__schema_checks": dbt.ref("driftgauge__schema_checks"),
        "driftgauge__prediction_drift": dbt.ref("driftgauge__prediction_drift"),
        "driftgauge__embedding_drift": dbt.ref("driftgauge__embedding_drift"),
        "driftgauge__service_health": dbt.ref("driftgauge__service_health"),
        "driftgauge__flag_rates": dbt.ref("driftgauge__flag_rates"),
        "driftgauge__performance": dbt.ref("driftgauge__performance"),
        "driftgauge__label_drift": dbt.ref("driftgauge__label_drift"),
        "driftgauge__review_queue": dbt.ref("driftgauge__review_queue"),
        "driftgauge__rules": dbt.ref("driftgauge__rules"),
    }
    return publish(engine, tables, dbt.config.meta_get("publish_dir"))
