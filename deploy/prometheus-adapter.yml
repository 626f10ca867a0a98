# Values for the prometheus-adapter chart. They serve the metric that the autoscalers of parse and embed ask for.
rules:
  external:
    - seriesQuery: scrubjay_backlog_files{job="scrubjay"}
      resources:
        overrides:
          namespace: {resource: namespace}
      # Every replica reports the whole backlog, so the replicas are not added up.
      metricsQuery: sum by (stage) (max by (stage, lane) (<<.Series>>{<<.LabelMatchers>>}))
