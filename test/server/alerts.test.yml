rule_files: [../../deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'deerbridge_channel_connected{channel="slack"}', values: 1 0x20 }
      - { series: 'deerbridge_channel_connected{channel="web"}', values: 1x21 }
      - { series: 'deerbridge_run_errors_total{agent="broken",reason="oom"}', values: 0+1x20 }
      - { series: 'deerbridge_run_duration_seconds_count{agent="broken"}', values: 0+2x20 }
      - { series: 'deerbridge_run_errors_total{agent="busy",reason="oom"}', values: 0+1x20 }
      - { series: 'deerbridge_run_duration_seconds_count{agent="busy"}', values: 0+100x20 }
    alert_rule_test:
      - { eval_time: 3m, alertname: DeerbridgeChannelDeaf, exp_alerts: [] }
      - eval_time: 7m
        alertname: DeerbridgeChannelDeaf
        exp_alerts:
          - exp_labels: { severity: critical, channel: slack }
            exp_annotations: { summary: "slack is not connected. Run: deerbridge doctor" }
      - eval_time: 15m
        alertname: DeerbridgeRunsFailing
        exp_alerts:
          - exp_labels: { severity: warning, agent: broken }
            exp_annotations: { summary: "Over a quarter of the runs of broken fail. Run: deerbridge trace" }
