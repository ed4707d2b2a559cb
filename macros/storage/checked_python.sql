{# A Python model's program, which first checks that the Python package is there and is this package's twin. #}
{% macro checked_python(code) %}
    {% set check %}
import importlib.util as _importlib

if _importlib.find_spec("driftgauge") is None or _importlib.find_spec("driftgauge").origin is None:
    raise ImportError(
        "driftgauge: the Python package is not installed beside dbt. "
        "pip install the same repository and revision as in packages.yml."
    )
from driftgauge import __version__ as _installed

if _installed != "{{ driftgauge.package_version() }}":
    raise ImportError(
        f"driftgauge: the dbt package is version {{ driftgauge.package_version() }} but the Python package is {_installed}. "
        "Install both from the same revision."
    )
    {% endset %}
    {{ return(driftgauge.python_program(check | trim ~ "\n\n" ~ code)) }}
{% endmacro %}
