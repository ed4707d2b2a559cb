{% macro package_version() %} {{ return("0.1.0") }} {% endmacro %}


{# Raise this together with a new step in `migrations`. #}
{% macro format_version() %} {{ return(1) }} {% endmacro %}
