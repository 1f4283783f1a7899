# Prometheus alert rules. They expect the scrape job to be named deerbridge: see docs/monitoring.md.
groups:
  - name: deerbridge
    rules:
      - alert: DeerbridgeDown
        expr: up{job="deerbridge"} == 0 or absent(up{job="deerbridge"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The bridge gives no metrics. Check that it runs, and the scrape job's token.

      - alert: DeerbridgeDatabaseDown
        expr: deerbridge_database_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The bridge cannot use its database, and takes no messages.

      - alert: DeerbridgeChannelDeaf
        expr: deerbridge_channel_connected == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.channel }} is not connected. Run: deerbridge doctor"

      - alert: DeerbridgeQueueStalled
        expr: max(deerbridge_queue_stalled) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Tasks could start, and none does. The log has the cause.

      - alert: DeerbridgeQueueSlow
        expr: max(deerbridge_queue_age_seconds) > 600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A task has waited over ten minutes. Look for a long run, or raise scheduler.max_concurrent_runs.

      - alert: DeerbridgeRunsFailing
        expr: |
          sum by (agent) (increase(deerbridge_run_errors_total[15m])) >= 5
          and
          sum by (agent) (rate(deerbridge_run_errors_total[15m]))
            / sum by (agent) (rate(deerbridge_run_duration_seconds_count[15m])) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Over a quarter of the runs of {{ $labels.agent }} fail. Run: deerbridge trace"

      - alert: DeerbridgeRepliesRefused
        expr: sum by (channel) (increase(deerbridge_deliveries_total{outcome="failed"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.channel }} refused a reply for good. The log has its reason."

      - alert: DeerbridgeMemoryHigh
        expr: deerbridge_memory_bytes{kind="resident"} > 1024 * 1024 * 1024
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The bridge's own process holds over 1 GiB.
