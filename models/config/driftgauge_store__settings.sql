-- Settings are kept so that a monitor's results can still be derived when a build does not name it.
{% set rows = [] %}
{% for monitor in (driftgauge.configured_monitors() if execute else []) %}
    {% do monitor.update(positive_texts=driftgauge.positive_texts(monitor.positive)) %}
    {% do rows.append([monitor.name, tojson(monitor)]) %}
{% endfor %}

select {{ driftgauge.this_build() }} as build_id, monitor, settings
from ({{ driftgauge.literal_rows({"monitor": "string", "settings": "string"}, rows) }}) as configured
