{# A build that was killed while it dropped one of driftgauge's seeds may have left the folder behind. #}
{% macro driftgauge_spark__create_csv_table(model, agate_table) %}
    {% if model.package_name == "driftgauge" %}
        {% do adapter.drop_with_folder(this.incorporate(type="table")) %}
    {% endif %}
    {{ return(dbt.spark__create_csv_table(model, agate_table)) }}
{% endmacro %}
