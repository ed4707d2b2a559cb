select monitor, suite, column_name, expectation, success, observed
from ({{ driftgauge.last_run(ref("driftgauge_store__schema_checks"), "monitor") }}) as checks
