exposures:
  - name: driftgauge_report
    label: driftgauge report
    type: dashboard
    description: The HTML file that `driftgauge report` writes, and any dashboard on the same tables.
    owner: {name: driftgauge}
    depends_on:
      - ref('driftgauge__status')
      - ref('driftgauge__verdicts')
      - ref('driftgauge__incidents')
      - ref('driftgauge__signals')
      - ref('driftgauge__windows')
      - ref('driftgauge__histograms')
      - ref('driftgauge__feature_drift')
      - ref('driftgauge__data_quality')
      - ref('driftgauge__prediction_drift')
      - ref('driftgauge__embedding_drift')
      - ref('driftgauge__service_health')
      - ref('driftgauge__flag_rates')
      - ref('driftgauge__performance')
      - ref('driftgauge__label_drift')
      - ref('driftgauge__promotion_gate')

  - name: driftgauge_alerts
    label: driftgauge notify and check
    type: application
    description: The mail, webhooks and exit status that tell people and pipelines of incidents.
    owner: {name: driftgauge}
    depends_on:
      - ref('driftgauge__status')
      - ref('driftgauge__incidents')
