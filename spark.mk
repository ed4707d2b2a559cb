# Spark has an environment of its own, so that DuckDB users install none of it. See docs/spark.md.
SPARK_VENV = .venv-spark
SPARK_BIN = $(SPARK_VENV)/bin
# The local cluster listens on this machine only.
ON_LOOPBACK = SPARK_LOCAL_IP=127.0.0.1

.PHONY: run-spark test-spark bench-spark clean-spark java

run-spark: java $(SPARK_VENV)/.installed ## Build the demo on a local cluster of two executors
	$(ON_LOOPBACK) $(SPARK_BIN)/dbt build --target spark --target-path target/spark
	@$(ON_LOOPBACK) $(SPARK_BIN)/python -m driftgauge.demo.story spark

test-spark: java $(SPARK_VENV)/.installed
	$(ON_LOOPBACK) DRIFTGAUGE_TEST_SPARK=1 $(SPARK_BIN)/pytest python/tests/spark $(ARGS)

bench-spark: java $(SPARK_VENV)/.installed
	$(ON_LOOPBACK) $(SPARK_BIN)/python bench/spark.py $(ARGS)

clean: clean-spark
clean-spark:
	rm -rf spark-demo

java:
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -version 2>&1 | grep -Eq 'version "(1[7-9]|[2-9][0-9])' || { \
		echo "Spark needs Java 17 or later, which was not found. Install it (on Debian, openjdk-17-jre-headless) or set JAVA_HOME." >&2; \
		exit 1; }

$(SPARK_VENV)/.installed: pyproject.toml requirements.lock | $(BIN)/uv
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(SPARK_VENV)
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(SPARK_BIN)/python --constraint requirements.lock \
		--editable '.[spark]' pytest
	touch $@
