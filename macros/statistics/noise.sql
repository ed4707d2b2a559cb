{#
    How many standard deviations count as beyond noise. It grows with the tests that a rule makes in a year, so that
    chance alone opens about one incident a decade for each rule, and is never under 3. A rule that needs several
    windows in a row can ask less of each. Reads `windows_a_year`, `slice_key` and `slice_count`.
#}
{% macro critical_z(subjects, windows) %}
    sqrt(
        power(greatest(3, sqrt(2 * ln(10 * windows_a_year * {{ subjects }}) / {{ windows }}) - 0.5), 2)
        + case when slice_key = 'all' then 0 else 2 * ln(1 + slice_count) end
    )
{% endmacro %}


{# The likelihood-ratio test of a rate against a baseline, as a z-score. It stays true where events are few. #}
{% macro rate_z(rate, size, baseline, baseline_size) %}
    {% set pooled = "((%s * %s + %s * %s) / (%s + %s))" | format(rate, size, baseline, baseline_size, size, baseline_size) %}
    case
        when {{ rate }} > {{ baseline }}
        then
            sqrt(
                2 * greatest(
                    0,
                    {{ size }} * {{ driftgauge.surprise(rate, pooled) }}
                    + {{ baseline_size }} * {{ driftgauge.surprise(baseline, pooled) }}
                )
            )
        else 0
    end
{% endmacro %}


{% macro surprise(rate, expected) %}
    (
        case when {{ rate }} > 0 then {{ rate }} * ln({{ rate }} / {{ expected }}) else 0 end + case
            when {{ rate }} < 1 then (1 - {{ rate }}) * ln((1 - {{ rate }}) / (1 - {{ expected }})) else 0
        end
    )
{% endmacro %}


{#
    The PSI that sampling alone reaches, `z` standard deviations out: Wilson and Hilferty's chi-square quantile,
    raised for thin bins, where multinomial samples give PSI a longer tail than chi-square's.
#}
{% macro sampling_psi(bin_count, size, reference_size, z) %}
    {% set freedom = "greatest(" ~ bin_count ~ " - 1, 1)" %}
    (
        {{ freedom }}
        * power(1 - 2e0 / (9 * {{ freedom }}) + {{ z }} * sqrt(2e0 / (9 * {{ freedom }})), 3)
        * ({{ driftgauge.ratio(1, size) }} + {{ driftgauge.ratio(1, reference_size) }})
        * (1 + {{ driftgauge.ratio("2 * " ~ bin_count, size) }})
    )
{% endmacro %}


{#
    An aggregate over a reference's windows: how far they vary beyond their own sampling variance.
    Few windows understate that, so it is widened for them.
#}
{% macro spread(value, sampling_variance) %}
    case
        when count({{ value }}) >= {{ driftgauge.limit("fewest_reference_windows") }}
        then
            sqrt(greatest(var_samp({{ value }}) - avg({{ sampling_variance }}), 0))
            * (1 + 1e0 / count({{ value }}))
    end
{% endmacro %}


{# Whether a rate has risen enough to matter, by rule. Reads `rate`, `baseline` and `threshold`. #}
{% macro is_large_rise(rule) %}
    case
        when {{ rule }} in ('error_rate', 'duplicate_ids')
        then rate > threshold
        when rate - baseline <= threshold
        then false
        when {{ rule }} = 'null_rate'
        then rate >= 2 * baseline or (rate > 0.1 and baseline < 0.1) or 1 - rate <= (1 - baseline) / 2
        when {{ rule }} = 'unseen_categories'
        then true
        else rate > 2 * baseline
    end
{% endmacro %}


{# 1 if more of a metric is better, and -1 if it is an error. #}
{% macro direction(metric) %}
    case when {{ metric }} in ('log_loss', 'brier', 'mae', 'rmse', 'bias') then -1 else 1 end
{% endmacro %}


{# How much worse `value` is than `baseline`, and the loss that a threshold allows: for an error, a share of it. #}
{% macro loss(metric, value, baseline) %}
    case
        when {{ metric }} = 'bias'
        then abs({{ value }}) - abs({{ baseline }})
        else {{ driftgauge.direction(metric) }} * ({{ baseline }} - {{ value }})
    end
{% endmacro %}


{% macro allowed_loss(metric, threshold, baseline) %}
    ({{ threshold }} * case when {{ driftgauge.direction(metric) }} < 0 then abs({{ baseline }}) else 1 end)
{% endmacro %}
