{# Sizes past which a monitor is refused, and the fewest rows that can be judged or serve as a baseline. #}
{% macro limit(name) %}
    {{
        return(
            {
                "columns": 2000,
                "segments": 20,
                "segment_values": 1000,
                "model_versions": 10000,
                "categories": 1000000,
                "windows": 100000,
                "fewest_rows": 100,
                "fewest_slice_rows": 50,
                "fewest_reference_windows": 4,
            }[name]
        )
    }}
{% endmacro %}
