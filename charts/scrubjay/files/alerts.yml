# Each alert has an entry in docs/operations.md, and tests in tests/observe/alerts_test.yml.
# `namespace` keeps two installations apart in one Prometheus. Outside Kubernetes it is absent.
groups:
  - name: scrubjay-processes
    rules:
      - alert: ScrubjayServiceDown
        # A service with no pod has no target, and so no `up` to be 0. Each namespace must have all five.
        expr: |
          max by (namespace, service) (up{job="scrubjay"}) == 0
          or (
            label_replace(group by (namespace) (up{job="scrubjay"}), "service", "gateway", "", "")
            or label_replace(group by (namespace) (up{job="scrubjay"}), "service", "ingest", "", "")
            or label_replace(group by (namespace) (up{job="scrubjay"}), "service", "parse", "", "")
            or label_replace(group by (namespace) (up{job="scrubjay"}), "service", "embed", "", "")
            or label_replace(group by (namespace) (up{job="scrubjay"}), "service", "search", "", "")
          ) unless on (namespace, service) up{job="scrubjay"}
          or absent(up{job="scrubjay"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No replica of {{ or $labels.service "any service" }} answers.
          runbook: docs/operations.md#scrubjayservicedown
      - alert: ScrubjayRestarting
        expr: max by (namespace, service) (changes(process_start_time_seconds{job="scrubjay"}[30m])) >= 3
        labels: {severity: warning}
        annotations:
          summary: A replica of {{ $labels.service }} has restarted {{ $value }} times in 30 minutes.
          runbook: docs/operations.md#scrubjayrestarting
      - alert: ScrubjayOutage
        # The window is shorter than `for`, so a store that only restarts does not fire it.
        expr: sum by (namespace, dependency) (rate(scrubjay_outages_total{job="scrubjay"}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Attempts to use {{ $labels.dependency }} keep failing.
          runbook: docs/operations.md#scrubjayoutage

  - name: scrubjay-calls
    rules:
      - alert: ScrubjayCallsFailing
        # By operation, or frequent reads would hide that every write fails.
        expr: |
          sum by (namespace, operation) (
            rate(scrubjay_operations_total{job="scrubjay", outcome=~"UNAVAILABLE|OUTCOME_UNKNOWN|INTERNAL"}[4m])
          )
          / sum by (namespace, operation) (rate(scrubjay_operations_total{job="scrubjay"}[4m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.operation }} calls fail."
          runbook: docs/operations.md#scrubjaycallsfailing
      - alert: ScrubjayCallsSlow
        expr: |
          histogram_quantile(0.95, sum by (namespace, operation, le) (
            rate(scrubjay_operation_seconds_bucket{job="scrubjay", operation=~"search|read|write|edit"}[5m])
          )) > 2.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One {{ $labels.operation }} call in twenty takes more than 2.5 s.
          runbook: docs/operations.md#scrubjaycallsslow
      - alert: ScrubjayCallersTurnedAway
        expr: |
          sum by (namespace, outcome) (
            rate(scrubjay_operations_total{job="scrubjay", outcome=~"UNAUTHENTICATED|RATE_LIMITED"}[5m])
          ) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More than one call a second is refused as {{ $labels.outcome }}.
          runbook: docs/operations.md#scrubjaycallersturnedaway
      - alert: ScrubjaySearchDegraded
        expr: |
          sum by (namespace, missing) (rate(scrubjay_degraded_searches_total{job="scrubjay"}[5m]))
          / on (namespace) group_left
          sum by (namespace) (rate(scrubjay_searches_total{job="scrubjay"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of searches are answered without {{ $labels.missing }}."
          runbook: docs/operations.md#scrubjaysearchdegraded

  - name: scrubjay-pipeline
    rules:
      - alert: ScrubjayWritesLagging
        # One document may rightly take two minutes, and people store several at once.
        expr: |
          max by (namespace, stage) (scrubjay_backlog_age_seconds{job="scrubjay", lane="single", stage!="extract"}) > 120
          or max by (namespace, stage) (scrubjay_backlog_age_seconds{job="scrubjay", lane="single"}) > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A write has waited {{ $value | humanizeDuration }} for {{ $labels.stage }}.
          runbook: docs/operations.md#scrubjaywriteslagging
      - alert: ScrubjayImportStalled
        # An import may rightly take hours, so this asks for progress and ignores its age.
        expr: |
          max by (namespace, stage) (scrubjay_backlog_files{job="scrubjay", lane="bulk"}) > 0
          unless sum by (namespace, stage) (rate(scrubjay_finished_files_total{job="scrubjay", lane="bulk"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} imported files wait for {{ $labels.stage }}, which finishes none."
          runbook: docs/operations.md#scrubjayimportstalled
      - alert: ScrubjayFilesParked
        expr: max by (namespace, stage) (scrubjay_parked_files{job="scrubjay"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Files parked at {{ $labels.stage }}: {{ $value }}."
          runbook: docs/operations.md#scrubjayfilesparked
