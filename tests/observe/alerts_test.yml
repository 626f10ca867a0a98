# For `promtool test rules`. Each alert has series that must fire it, beside near misses that must not.
rule_files: [../../charts/scrubjay/files/alerts.yml]
evaluation_interval: 1m

tests:
  - name: a service is down when all its replicas are, or it has none
    interval: 1m
    input_series:
      - {series: 'up{job="scrubjay", service="gateway", instance="a"}', values: 0x10}
      - {series: 'up{job="scrubjay", service="gateway", instance="b"}', values: 1x10}
      - {series: 'up{job="scrubjay", service="ingest"}', values: 0x10}
      - {series: 'up{job="scrubjay", service="parse"}', values: 1 1 1 1 1 1 1 1 1 0 0}
      - {series: 'up{job="scrubjay", service="search"}', values: 1x10}
    alert_rule_test:
      - {alertname: ScrubjayServiceDown, eval_time: 2m, exp_alerts: []}
      - alertname: ScrubjayServiceDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, service: ingest}
            exp_annotations:
              summary: No replica of ingest answers.
              runbook: docs/operations.md#scrubjayservicedown
          - exp_labels: {severity: critical, service: embed}
            exp_annotations:
              summary: No replica of embed answers.
              runbook: docs/operations.md#scrubjayservicedown

  - name: another installation's pods do not stand in for a service that has none
    interval: 1m
    input_series:
      - {series: 'up{job="scrubjay", namespace="staging", service="gateway"}', values: 1x10}
      - {series: 'up{job="scrubjay", namespace="staging", service="ingest"}', values: 1x10}
      - {series: 'up{job="scrubjay", namespace="staging", service="parse"}', values: 1x10}
      - {series: 'up{job="scrubjay", namespace="staging", service="embed"}', values: 1x10}
      - {series: 'up{job="scrubjay", namespace="staging", service="search"}', values: 1x10}
      - {series: 'up{job="scrubjay", namespace="notes", service="gateway"}', values: 1x10}
      - {series: 'up{job="scrubjay", namespace="notes", service="ingest"}', values: 1x10}
      - {series: 'up{job="scrubjay", namespace="notes", service="embed"}', values: 1x10}
      - {series: 'up{job="scrubjay", namespace="notes", service="search"}', values: 1x10}
    alert_rule_test:
      - alertname: ScrubjayServiceDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: notes, service: parse}
            exp_annotations:
              summary: No replica of parse answers.
              runbook: docs/operations.md#scrubjayservicedown

  - name: nothing is scraped at all
    alert_rule_test:
      - alertname: ScrubjayServiceDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: scrubjay}
            exp_annotations:
              summary: No replica of any service answers.
              runbook: docs/operations.md#scrubjayservicedown

  - name: one replica that keeps restarting, and not three that restart once
    interval: 5m
    input_series:
      - {series: 'process_start_time_seconds{job="scrubjay", service="parse"}', values: 1 2 3 4}
      - {series: 'process_start_time_seconds{job="scrubjay", service="embed", instance="a"}', values: 1 2 2 2}
      - {series: 'process_start_time_seconds{job="scrubjay", service="embed", instance="b"}', values: 1 1 2 2}
      - {series: 'process_start_time_seconds{job="scrubjay", service="embed", instance="c"}', values: 1 1 1 2}
    alert_rule_test:
      - {alertname: ScrubjayRestarting, eval_time: 10m, exp_alerts: []}
      - alertname: ScrubjayRestarting
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, service: parse}
            exp_annotations:
              summary: A replica of parse has restarted 3 times in 30 minutes.
              runbook: docs/operations.md#scrubjayrestarting

  - name: a store that stays away, and not one that restarts
    interval: 30s
    input_series:
      - {series: 'scrubjay_outages_total{job="scrubjay", dependency="catalog"}', values: 0+30x20}
      - {series: 'scrubjay_outages_total{job="scrubjay", dependency="bus"}', values: 0 60 120x18}
      - {series: 'scrubjay_outages_total{job="scrubjay", dependency="blobs"}', values: 0x20}
    alert_rule_test:
      - {alertname: ScrubjayOutage, eval_time: 4m, exp_alerts: []}
      - alertname: ScrubjayOutage
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, dependency: catalog}
            exp_annotations:
              summary: Attempts to use catalog keep failing.
              runbook: docs/operations.md#scrubjayoutage

  - name: failing writes among many reads, and neither the callers' mistakes nor one stray failure
    interval: 1m
    input_series:
      - {series: 'scrubjay_operations_total{job="scrubjay", operation="read", outcome="OK"}', values: 0+1000x10}
      - {series: 'scrubjay_operations_total{job="scrubjay", operation="read", outcome="NOT_FOUND"}', values: 0+900x10}
      - {series: 'scrubjay_operations_total{job="scrubjay", operation="read", outcome="INTERNAL"}', values: 0+1x10}
      - {series: 'scrubjay_operations_total{job="scrubjay", operation="move", outcome="INTERNAL"}', values: 0 1x9}
      - {series: 'scrubjay_operations_total{job="scrubjay", operation="write", outcome="OK"}', values: 0+3x10}
      - {series: 'scrubjay_operations_total{job="scrubjay", operation="write", outcome="UNAVAILABLE"}', values: 0+1x10}
    alert_rule_test:
      - {alertname: ScrubjayCallsFailing, eval_time: 4m, exp_alerts: []}
      - alertname: ScrubjayCallsFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, operation: write}
            exp_annotations:
              summary: 25% of write calls fail.
              runbook: docs/operations.md#scrubjaycallsfailing

  - name: slow searches, and neither a rare slow read nor an operation that is slow by nature
    interval: 1m
    input_series:
      - {series: 'scrubjay_operation_seconds_bucket{job="scrubjay", operation="search", le="2.5"}', values: 0+90x15}
      - {series: 'scrubjay_operation_seconds_bucket{job="scrubjay", operation="search", le="5.0"}', values: 0+100x15}
      - {series: 'scrubjay_operation_seconds_bucket{job="scrubjay", operation="search", le="+Inf"}', values: 0+100x15}
      - {series: 'scrubjay_operation_seconds_bucket{job="scrubjay", operation="read", le="2.5"}', values: 0+97x15}
      - {series: 'scrubjay_operation_seconds_bucket{job="scrubjay", operation="read", le="5.0"}', values: 0+100x15}
      - {series: 'scrubjay_operation_seconds_bucket{job="scrubjay", operation="read", le="+Inf"}', values: 0+100x15}
      - {series: 'scrubjay_operation_seconds_bucket{job="scrubjay", operation="doctor", le="5.0"}', values: 0x15}
      - {series: 'scrubjay_operation_seconds_bucket{job="scrubjay", operation="doctor", le="+Inf"}', values: 0+1x15}
    alert_rule_test:
      - {alertname: ScrubjayCallsSlow, eval_time: 9m, exp_alerts: []}
      - alertname: ScrubjayCallsSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, operation: search}
            exp_annotations:
              summary: One search call in twenty takes more than 2.5 s.
              runbook: docs/operations.md#scrubjaycallsslow

  - name: a stream of unknown keys, and not a few calls over their limit
    interval: 1m
    input_series:
      - {series: 'scrubjay_operations_total{job="scrubjay", outcome="UNAUTHENTICATED"}', values: 0+120x25}
      - {series: 'scrubjay_operations_total{job="scrubjay", outcome="RATE_LIMITED"}', values: 0+30x25}
      - {series: 'scrubjay_operations_total{job="scrubjay", outcome="OK"}', values: 0+900x25}
    alert_rule_test:
      - {alertname: ScrubjayCallersTurnedAway, eval_time: 14m, exp_alerts: []}
      - alertname: ScrubjayCallersTurnedAway
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, outcome: UNAUTHENTICATED}
            exp_annotations:
              summary: More than one call a second is refused as UNAUTHENTICATED.
              runbook: docs/operations.md#scrubjaycallersturnedaway

  - name: degraded searches in one installation, whatever another's traffic
    interval: 1m
    input_series:
      - {series: 'scrubjay_searches_total{job="scrubjay", namespace="a"}', values: 0+100x15}
      - {series: 'scrubjay_searches_total{job="scrubjay", namespace="b"}', values: 0+9000x15}
      - {series: 'scrubjay_degraded_searches_total{job="scrubjay", namespace="a", missing="meaning"}', values: 0+50x15}
      - {series: 'scrubjay_degraded_searches_total{job="scrubjay", namespace="a", missing="keyword"}', values: 0+5x15}
    alert_rule_test:
      - {alertname: ScrubjaySearchDegraded, eval_time: 9m, exp_alerts: []}
      - alertname: ScrubjaySearchDegraded
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, missing: meaning}
            exp_annotations:
              summary: 50% of searches are answered without meaning.
              runbook: docs/operations.md#scrubjaysearchdegraded

  - name: a single write that waits, once for two replicas, and not an old import
    interval: 1m
    input_series:
      - series: scrubjay_backlog_age_seconds{job="scrubjay", stage="embed", lane="single", instance="a"}
        values: 0+60x10
      - series: scrubjay_backlog_age_seconds{job="scrubjay", stage="embed", lane="single", instance="b"}
        values: 0+60x10
      - {series: 'scrubjay_backlog_age_seconds{job="scrubjay", stage="parse", lane="single"}', values: 100x10}
      - {series: 'scrubjay_backlog_age_seconds{job="scrubjay", stage="lexical", lane="bulk"}', values: 9000x10}
    alert_rule_test:
      - {alertname: ScrubjayWritesLagging, eval_time: 7m, exp_alerts: []}
      - alertname: ScrubjayWritesLagging
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, stage: embed}
            exp_annotations:
              summary: A write has waited 10m 0s for embed.
              runbook: docs/operations.md#scrubjaywriteslagging

  - name: a few scans may wait their turn, but not for half an hour
    interval: 1m
    input_series:
      - {series: 'scrubjay_backlog_age_seconds{job="scrubjay", stage="extract", lane="single"}', values: 0+60x40}
    alert_rule_test:
      - {alertname: ScrubjayWritesLagging, eval_time: 30m, exp_alerts: []}
      - alertname: ScrubjayWritesLagging
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, stage: extract}
            exp_annotations:
              summary: A write has waited 40m 0s for extract.
              runbook: docs/operations.md#scrubjaywriteslagging

  - name: an import that stands still while single writes flow, and neither a long one nor none
    interval: 1m
    input_series:
      - {series: 'scrubjay_backlog_files{job="scrubjay", stage="lexical", lane="bulk"}', values: 500x20}
      - {series: 'scrubjay_finished_files_total{job="scrubjay", stage="lexical", lane="bulk"}', values: 70x20}
      - {series: 'scrubjay_finished_files_total{job="scrubjay", stage="lexical", lane="single"}', values: 0+5x20}
      - {series: 'scrubjay_backlog_files{job="scrubjay", stage="embed", lane="bulk"}', values: 9000-25x20}
      - {series: 'scrubjay_finished_files_total{job="scrubjay", stage="embed", lane="bulk"}', values: 0+25x20}
      - {series: 'scrubjay_backlog_files{job="scrubjay", stage="parse", lane="bulk"}', values: 0x20}
    alert_rule_test:
      - {alertname: ScrubjayImportStalled, eval_time: 14m, exp_alerts: []}
      - alertname: ScrubjayImportStalled
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, stage: lexical}
            exp_annotations:
              summary: 500 imported files wait for lexical, which finishes none.
              runbook: docs/operations.md#scrubjayimportstalled

  - name: parked files, counted once for two replicas
    interval: 1m
    input_series:
      - {series: 'scrubjay_parked_files{job="scrubjay", stage="parse", instance="a"}', values: 2x20}
      - {series: 'scrubjay_parked_files{job="scrubjay", stage="parse", instance="b"}', values: 2x20}
      - {series: 'scrubjay_parked_files{job="scrubjay", stage="embed"}', values: 0x20}
    alert_rule_test:
      - {alertname: ScrubjayFilesParked, eval_time: 14m, exp_alerts: []}
      - alertname: ScrubjayFilesParked
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, stage: parse}
            exp_annotations:
              summary: "Files parked at parse: 2."
              runbook: docs/operations.md#scrubjayfilesparked
