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
    # A cluster on this machine, which lives as long as the command. docs/spark.md shows one for a real cluster.
    spark:
      type: driftgauge_spark
      schema: driftgauge
      threads: 4
      server_side_parameters:
        spark.master: "{{ env_var('DRIFTGAUGE_SPARK_MASTER', 'local-cluster[2,1,1024]') }}" # executors, cores, MB
        spark.driver.host: 127.0.0.1
        spark.driver.memory: 2g
        spark.ui.enabled: "false"
        spark.ui.showConsoleProgress: "false"
        spark.log.level: ERROR
        spark.sql.warehouse.dir: "{{ env_var('DRIFTGAUGE_SPARK_DIR', 'spark-demo') }}/tables"
        spark.hadoop.javax.jdo.option.ConnectionURL: "jdbc:derby:{{ env_var('DRIFTGAUGE_SPARK_DIR', 'spark-demo') }}/metastore;create=true"
        # The demo is hundreds of small queries, so planning and compiling them costs more than running them.
        spark.sql.shuffle.partitions: "2"
        spark.sql.adaptive.enabled: "false"
        spark.sql.constraintPropagation.enabled: "false"
        spark.sql.codegen.wholeStage: "false"
        spark.driver.extraJavaOptions: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -Dderby.stream.error.file=/dev/null
        spark.executor.extraJavaOptions: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m
