{#
    A model with a branch for each scan joins them with this in place of `union all`. Planning a union costs the
    square of its length, so a long one is run in several statements, each led by the first branch, which has
    the columns' names and no rows.
#}
{% macro next_branch() %} {{ return("union all /* " ~ invocation_id ~ " */") }} {% endmacro %}


{#
    Runs a query that holds its rows in memory for one share of them at a time. `sizes` gives their `row_count`.
    The block gets the share's number, from 0, and their count. Each reads its inputs again, so they are few.
#}
{% macro in_shares(sizes, condition="true") %}
    {% set found = driftgauge.fetch("select coalesce(sum(row_count), 0) as total from " ~ sizes ~ " where " ~ condition) %}
    {% set count = [1 + (found[0].total | int / driftgauge.rows_at_once()) | int, 16] | min if found else 1 %}
    {% for share in range(count) %}
        {{ driftgauge.next_statement() if share }} {{ caller(share, count) }}
    {% endfor %}
{% endmacro %}


{% macro next_statement() %} {{ return("; /* " ~ invocation_id ~ " */") }} {% endmacro %}


{% macro statements(compiled) %}
    {% set statements = [] %}
    {% for query in compiled.split(driftgauge.next_statement()) %}
        {% set branches = query.split(driftgauge.next_branch()) %}
        {% for some in branches[1:] | batch(8) %}
            {% do statements.append((branches[:1] + some) | join(" union all ")) %}
        {% else %} {% do statements.append(query) %}
        {% endfor %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}
