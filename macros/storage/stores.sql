{% macro store_nodes() %}
    {{ return(graph.nodes.values() | selectattr("config.materialized", "eq", "driftgauge_store") | list) }}
{% endmacro %}


{% macro node_relation(node) %}
    {{ return(api.Relation.create(database=node.get("database"), schema=node.schema, identifier=node.alias, type="table")) }}
{% endmacro %}


{# A store as earlier builds left it. `ref` would make a cycle, since this build writes it later. #}
{% macro stored(name) %}
    {{ return(driftgauge.node_relation(graph.nodes["model.driftgauge." ~ name]) if execute else name) }}
{% endmacro %}


{% macro declared_columns(node) %}
    {% set columns = {} %}
    {% for name, column in node.columns.items() %}
        {% do columns.update({name: column.data_type}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# Types come from the YAML, because types guessed from a first build's rows would round later ones. #}
{% macro create_declared(node) %}
    {% set relation, columns = driftgauge.node_relation(node), [] %}
    {% if not load_cached_relation(relation) %}
        {% for name, type in driftgauge.declared_columns(node).items() %}
            {% do columns.append(name ~ " " ~ driftgauge.column_type(type)) %}
        {% endfor %}
        {% do driftgauge.run(driftgauge.create_missing(relation, columns)) %}
    {% endif %}
{% endmacro %}


{% macro this_build() %}
    {{ return("(select max(build_id) from " ~ ref("driftgauge_store__builds").render() ~ ")") }}
{% endmacro %}


{# The rows of a store that count: those of committed parts that nothing has replaced. #}
{% macro current(store) %}
    select *
    from {{ ref(store) }}
    where part_id in (select part_id from {{ ref("int_driftgauge__current_parts") }})
{% endmacro %}


{# The same, seen from inside a build: its own parts have already taken the place of those they replace. #}
{% macro pending(store) %}
    select *
    from {{ ref(store) }}
    where part_id in (select part_id from {{ ref("int_driftgauge__pending_parts") }})
{% endmacro %}


{# Of the given parts, the newest for each thing that is measured. #}
{% macro latest_parts(parts) %}
    select *
    from {{ parts }}
    where
        part_id in (
            select max(part_id)
            from {{ parts }}
            group by monitor, source, series, window_start, part_name, slice_key
        )
{% endmacro %}


{# The latest label of each id. Corrections are few, so this is far cheaper than ranking every id's labels. #}
{% macro standing_labels(store) %}
    select labels.*
    from {{ store }} as labels
    anti join
        (select * from {{ store }} where is_correction) as corrections
        on labels.request_id = corrections.request_id
        and labels.monitor = corrections.monitor
        and labels.label_source = corrections.label_source
        and labels.label_column = corrections.label_column
        and labels.build_id < corrections.build_id
{% endmacro %}


{# A part's id starts with its build's, so the newer of two parts has the greater id. #}
{% macro first_part_id(block) %}
    ({{ driftgauge.this_build() }} * 10000000000 + {{ block }} * cast(1000000000 as bigint))
{% endmacro %}


{# The rows that the latest build to write any wrote, for each value of `keys`. #}
{% macro last_run(store, keys) %}
    select *
    from (select *, max(build_id) over (partition by {{ keys }}) as last_build_id from {{ store }}) as runs
    where build_id = last_build_id
{% endmacro %}
