# Most gauges are one value for the whole deployment that each replica reports, so they are taken with max.
groups:
  - name: t3hex
    rules:
      - alert: T3hexServiceDown
        expr: |
          sum by (service) (t3hex_ready) == 0
          or absent(t3hex_ready{service="account"})
          or absent(t3hex_ready{service="bot"})
          or absent(t3hex_ready{service="clock"})
          or absent(t3hex_ready{service="game"})
          or absent(t3hex_ready{service="gateway"})
          or absent(t3hex_ready{service="matchmaker"})
          or absent(t3hex_ready{service="rating"})
          or absent(t3hex_ready{service="tournament"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No replica of {{ $labels.service }} is ready."
          action: Run `t3hex status`, and read the service's log, which names what it cannot reach.

      - alert: T3hexReplicaUnwell
        expr: up{job="t3hex"} == 0 or t3hex_ready == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is not ready, or does not answer."
          action: Read its log and its pod's events. If it ran out of memory, raise its limit.

      - alert: T3hexWorkFailing
        expr: max by (service) (max_over_time(t3hex_background_failures[1m]) unless t3hex_ready == 0) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} is ready, but some of its background work keeps failing."
          action: Run `t3hex status`, which gives the cause.

      - alert: T3hexCallsFailing
        expr: |
          sum by (service) (rate(t3hex_calls_total{reason=~"SERVER_FAULT|UNAVAILABLE"}[5m]))
          / sum by (service) (rate(t3hex_calls_total[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Over 5% of calls to {{ $labels.service }} fail through no fault of the caller."
          action: Run `t3hex status`. If the log has tracebacks that began with an upgrade, roll it back.

      - alert: T3hexDiskLow
        expr: max(max_over_time(t3hex_disk_low[1m])) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The database's disk is low, so new games and accounts are refused.
          action: Free some space or enlarge the disk, and raise T3HEX_POSTGRES_DISK_GB to match. `t3hex status` gives the cause.

      - alert: T3hexDiskFilling
        expr: predict_linear(min(t3hex_disk_free_bytes)[6h:5m], 2 * 86400) < 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: At this rate the database's disk will be full within two days.
          action: Enlarge the disk, and raise T3HEX_POSTGRES_DISK_GB to match.

      - alert: T3hexMovesSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(t3hex_move_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One move in a hundred takes over 250 ms.
          action: If game's replicas are near one core each, add more. If not, look at PostgreSQL's disk.

      - alert: T3hexCommitsUnpublished
        expr: max(t3hex_oldest_unpublished_seconds) > 15
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Committed moves are not reaching Redis, so timeouts are not being claimed.
          action: Bring Redis back, or start an empty one. Nothing is lost, and game publishes the backlog itself.

      - alert: T3hexGamesOverdue
        expr: max(t3hex_overdue_games) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Games are past their deadline and have not ended.
          action: Run `t3hex status`. If clock reaches game, `t3hex audit --all` names the games and says if a log is broken.

      - alert: T3hexGamesUncounted
        expr: max(t3hex_uncounted_games) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Finished rated games fail their audit, so the ratings leave them out.
          action: Run `t3hex audit --all` to name them, and mend their logs. Each is then counted automatically.

      - alert: T3hexWorkerSilent
        expr: max(t3hex_silent_workers) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A Citus worker does not answer, so its games wait.
          action: Bring the worker back, or promote its standby and run `citus_update_node`. The games then get their time back.

      - alert: T3hexTournamentStalled
        expr: max(t3hex_tournament_overdue_seconds) > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A tournament is waiting to be started, paired or scored.
          action: Run `t3hex status`, which gives the cause. The tournament goes on by itself once that is mended.

      - alert: T3hexWebhookFailing
        expr: max(t3hex_webhook_failing_seconds) > 600
        labels: {severity: warning}
        annotations:
          summary: A site has accepted no result for 10 minutes.
          action: Run `t3hex admin sites` to see which, and why. Its results wait, and none is lost.

      - alert: T3hexTimeoutsLate
        expr: histogram_quantile(0.99, sum by (le) (rate(t3hex_timeout_lateness_seconds_bucket[5m]))) > 2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Games end over 2 s after their deadline.
          action: Check the CPU of clock and game, and that the nodes agree on the time.

      - alert: T3hexConsumerBehind
        expr: max by (service) (t3hex_consumer_lag + t3hex_consumer_pending) > 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} is over 1,000 entries behind its stream."
          action: Run `t3hex status`. If the service is ready and busy, add replicas.

      - alert: T3hexEntriesSetAside
        expr: max by (service) (t3hex_set_aside_entries) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} has dead letters, which are entries that it could not handle."
          action: Run `t3hex admin set-aside`, then `t3hex admin retry SERVICE`, with --discard if they are junk.

      - alert: T3hexZenOverloaded
        expr: avg(t3hex_zen_queue) > 20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Zen shares each replica's time among over 20 games, and plays more weakly.
          action: Raise maxReplicas in bot's autoscaler, or add nodes if its pods are pending.

      # These two metrics come from kube-state-metrics.
      - alert: T3hexAuditFailed
        expr: |
          kube_cronjob_status_last_schedule_time{namespace="t3hex", cronjob="audit"}
          unless (kube_cronjob_status_last_successful_time >= kube_cronjob_status_last_schedule_time)
        for: 2h
        labels: {severity: critical}
        annotations:
          summary: The latest audit failed, or has not finished in two hours.
          action: Read the job's log. Run `t3hex rebuild` for a wrong rating; docs/operations.md says how to mend a broken log.
