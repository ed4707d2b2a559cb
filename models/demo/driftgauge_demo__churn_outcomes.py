def model(dbt, session):
    from driftgauge.demo import churn
    from driftgauge.engines import connect

    dbt.config(materialized="driftgauge_table")
    return connect(session, dbt.this).frame(churn.outcomes())
