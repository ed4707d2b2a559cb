# The demo's profile. Copy the duckdb output as a start for your own.
driftgauge:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('DRIFTGAUGE_DATABASE', 'demo.duckdb') }}"
      threads: 4
      retries:
        connect_attempts: 30 # about a second each, while another process holds the file
      config_options:
        storage_compatibility_version: v1.4.0 # so that the DuckDB drivers of BI tools can open it
        autoinstall_known_extensions: false
