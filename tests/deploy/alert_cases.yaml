# For `promtool test rules`.
rule_files: [../../deploy/monitoring/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: A service is down when it has no ready replica, or none at all
    interval: 1m
    input_series:
      - {series: 't3hex_ready{service="account", instance="a"}', values: 1x20}
      - {series: 't3hex_ready{service="account", instance="b"}', values: 0x20}
      - {series: 't3hex_ready{service="clock", instance="c"}', values: 1x20}
      - {series: 't3hex_ready{service="game", instance="d"}', values: 1x14 0x5}
      - {series: 't3hex_ready{service="gateway", instance="e"}', values: 1x20}
      - {series: 't3hex_ready{service="matchmaker", instance="f"}', values: 1x20}
      - {series: 't3hex_ready{service="rating", instance="g"}', values: 1x20}
      - {series: 't3hex_ready{service="tournament", instance="j"}', values: 1x20}
      - {series: 'up{job="t3hex", service="bot", instance="h"}', values: 0x20}
      - {series: 'up{job="other", instance="i"}', values: 0x20}
    promql_expr_test:
      - expr: count by (service) (ALERTS{alertname="T3hexServiceDown", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{labels: '{service="bot"}', value: 1}]
      - expr: count by (service) (ALERTS{alertname="T3hexServiceDown", alertstate="firing"})
        eval_time: 17m
        exp_samples: [{labels: '{service="bot"}', value: 1}, {labels: '{service="game"}', value: 1}]
      - expr: count by (instance) (ALERTS{alertname="T3hexReplicaUnwell", alertstate="firing"})
        eval_time: 17m
        exp_samples: [{labels: '{instance="b"}', value: 1}, {labels: '{instance="h"}', value: 1}]

  - name: Work that keeps failing alerts, unless the replica is not ready either
    interval: 1m
    input_series:
      - {series: 't3hex_background_failures{service="bot"}', values: 1x10}
      - {series: 't3hex_ready{service="bot"}', values: 1x10}
      - {series: 't3hex_background_failures{service="clock"}', values: 1x10}
      - {series: 't3hex_ready{service="clock"}', values: 0x10}
      - {series: 't3hex_background_failures{service="rating"}', values: 1 1 0x8}
      - {series: 't3hex_ready{service="rating"}', values: 1x10}
    promql_expr_test:
      - expr: count by (service) (ALERTS{alertname="T3hexWorkFailing", alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{service="bot"}', value: 1}]

  - name: The server's failures alert, and players' mistakes do not
    interval: 1m
    input_series:
      - {series: 't3hex_calls_total{service="game", reason="OK"}', values: 0+100x20}
      - {series: 't3hex_calls_total{service="game", reason="CELL_OCCUPIED"}', values: 0+100x20}
      - {series: 't3hex_calls_total{service="game", reason="UNAVAILABLE"}', values: 0+2x20}
      - {series: 't3hex_calls_total{service="rating", reason="OK"}', values: 0+100x20}
      - {series: 't3hex_calls_total{service="rating", reason="SERVER_FAULT"}', values: 0+10x20}
    promql_expr_test:
      - expr: ALERTS{alertname="T3hexCallsFailing", alertstate="firing"}
        eval_time: 5m
      - expr: count by (service) (ALERTS{alertname="T3hexCallsFailing", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{labels: '{service="rating"}', value: 1}]

  - name: Moves and timeouts alert once over one in a hundred is slow
    interval: 1m
    input_series:
      - {series: 't3hex_move_seconds_bucket{le="0.1"}', values: 0+100x20 2090+90x20}
      - {series: 't3hex_move_seconds_bucket{le="1"}', values: 0+100x41}
      - {series: 't3hex_move_seconds_bucket{le="+Inf"}', values: 0+100x41}
      - {series: 't3hex_timeout_lateness_seconds_bucket{le="1"}', values: 0+100x20 2090+90x20}
      - {series: 't3hex_timeout_lateness_seconds_bucket{le="5"}', values: 0+100x41}
      - {series: 't3hex_timeout_lateness_seconds_bucket{le="+Inf"}', values: 0+100x41}
    promql_expr_test:
      - expr: ALERTS{alertname=~"T3hexMovesSlow|T3hexTimeoutsLate", alertstate="firing"}
        eval_time: 25m
      - expr: count(ALERTS{alertname=~"T3hexMovesSlow|T3hexTimeoutsLate", alertstate="firing"})
        eval_time: 40m
        exp_samples: [{value: 2}]

  - name: A lasting backlog alerts, and a passing one does not
    interval: 1m
    input_series:
      - {series: t3hex_oldest_unpublished_seconds, values: 1 20 1x8 60+60x20}
      - {series: t3hex_overdue_games, values: 0 3 0x8 1x20}
      - {series: t3hex_zen_queue, values: 2 50 2x8 30x20}
    promql_expr_test:
      - expr: ALERTS{alertname!="T3hexServiceDown", alertstate="firing"}
        eval_time: 1m
      - expr: ALERTS{alertname!="T3hexServiceDown"}
        eval_time: 9m
      - expr: count by (alertname) (ALERTS{alertname!="T3hexServiceDown", alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="T3hexCommitsUnpublished"}', value: 1}
          - {labels: '{alertname="T3hexGamesOverdue"}', value: 1}
          - {labels: '{alertname="T3hexZenOverloaded"}', value: 1}

  - name: Replicas that report the same lag are not added up
    interval: 1m
    input_series:
      - {series: 't3hex_consumer_lag{service="clock", instance="a"}', values: 600x10}
      - {series: 't3hex_consumer_lag{service="clock", instance="b"}', values: 600x10}
      - {series: 't3hex_consumer_pending{service="clock", instance="a"}', values: 0x10}
      - {series: 't3hex_consumer_pending{service="clock", instance="b"}', values: 0x10}
      - {series: 't3hex_consumer_lag{service="bot", instance="c"}', values: 600x10}
      - {series: 't3hex_consumer_pending{service="bot", instance="c"}', values: 600x10}
      - {series: 't3hex_set_aside_entries{service="bot"}', values: 0x10}
      - {series: 't3hex_set_aside_entries{service="rating"}', values: 1x10}
    promql_expr_test:
      - expr: ALERTS{alertname!="T3hexServiceDown", alertstate="firing"}
        eval_time: 2m
      - expr: count by (alertname, service) (ALERTS{alertname!="T3hexServiceDown", alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="T3hexConsumerBehind", service="bot"}', value: 1}
          - {labels: '{alertname="T3hexEntriesSetAside", service="rating"}', value: 1}

  - name: An audit alerts until it has passed since it was last due, and also if it never has
    interval: 1m
    input_series:
      - series: 'kube_cronjob_status_last_schedule_time{namespace="t3hex", cronjob="audit"}'
        values: 100x199 300x200
      - series: 'kube_cronjob_status_last_successful_time{namespace="t3hex", cronjob="audit"}'
        values: _x150 200x250
      - series: 'kube_cronjob_status_last_schedule_time{namespace="other", cronjob="audit"}'
        values: 100x400
    promql_expr_test:
      - expr: count(ALERTS{alertname="T3hexAuditFailed", alertstate="firing"})
        eval_time: 140m
        exp_samples: [{value: 1}]
      - expr: ALERTS{alertname="T3hexAuditFailed", alertstate="firing"}
        eval_time: 250m
      - expr: count(ALERTS{alertname="T3hexAuditFailed", alertstate="firing"})
        eval_time: 350m
        exp_samples: [{value: 1}]

  - name: A disk alerts while it is filling fast, and again once it is low
    interval: 1m
    input_series:
      - {series: 't3hex_disk_free_bytes{service="game"}', values: 9000x60 9000-100x80}
      - {series: 't3hex_disk_low{service="game"}', values: 0x130 1x10}
    promql_expr_test:
      - expr: ALERTS{alertname=~"T3hexDiskLow|T3hexDiskFilling"}
        eval_time: 55m
      - expr: count by (alertname) (ALERTS{alertname=~"T3hexDiskLow|T3hexDiskFilling", alertstate="firing"})
        eval_time: 120m
        exp_samples: [{labels: '{alertname="T3hexDiskFilling"}', value: 1}]
      - expr: count(ALERTS{alertname="T3hexDiskLow", alertstate="firing"})
        eval_time: 135m
        exp_samples: [{value: 1}]

  - name: A rated game that fails its audit alerts until it is counted
    interval: 1m
    input_series:
      - {series: 't3hex_uncounted_games{service="game"}', values: 0x5 1x10 0x10}
    promql_expr_test:
      - expr: count(ALERTS{alertname="T3hexGamesUncounted", alertstate="firing"})
        eval_time: 10m
        exp_samples: [{value: 1}]
      - expr: ALERTS{alertname="T3hexGamesUncounted"}
        eval_time: 25m

  - name: A silent worker alerts until it answers
    interval: 1m
    input_series:
      - {series: 't3hex_silent_workers{service="game"}', values: 0x5 1x10 0x10}
    promql_expr_test:
      - expr: count(ALERTS{alertname="T3hexWorkerSilent", alertstate="firing"})
        eval_time: 10m
        exp_samples: [{value: 1}]
      - expr: ALERTS{alertname="T3hexWorkerSilent"}
        eval_time: 25m

  - name: A webhook alerts once it has been failing for ten minutes
    interval: 1m
    input_series:
      - {series: 't3hex_webhook_failing_seconds{service="game"}', values: 0+60x15}
    promql_expr_test:
      - expr: ALERTS{alertname="T3hexWebhookFailing"}
        eval_time: 9m
      - expr: count(ALERTS{alertname="T3hexWebhookFailing", alertstate="firing"})
        eval_time: 12m
        exp_samples: [{value: 1}]

  - name: A tournament alerts once it has been kept waiting for two minutes
    interval: 1m
    input_series:
      - {series: 't3hex_tournament_overdue_seconds{service="tournament"}', values: 0 1 0 1 0 0+60x5}
    promql_expr_test:
      - expr: ALERTS{alertname="T3hexTournamentStalled"}
        eval_time: 6m
      - expr: count(ALERTS{alertname="T3hexTournamentStalled", alertstate="firing"})
        eval_time: 9m
        exp_samples: [{value: 1}]
