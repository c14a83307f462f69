# Alert rules for Repute. docs/monitoring.md explains the metrics.

groups:
  - name: repute
    rules:
      - alert: ReputeDown
        expr: up{job="repute"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: ReputeStillLoading
        expr: repute_loaded == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has not loaded its database, and refuses every call."

      - alert: ReputeDatabaseUnreachable
        expr: repute_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its database. It answers checks and refuses reports."

      - alert: ReputeFallingBehind
        expr: repute_follower_lag_seconds > 10
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has not caught up with its database, so its answers are out of date."

      - alert: ReputeInternalErrors
        expr: |
          sum without (group, status)
            (increase(repute_http_requests_total{status="500", group!="tool"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has answered with status 500. Its log has the cause."

      - alert: ReputeRefusingReports
        expr: |
          sum without (group, status) (rate(repute_http_requests_total{group="report", status="503"}[5m]))
            / sum without (group, status) (rate(repute_http_requests_total{group="report"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} turns reports away. Look at the database's disk and load."

      - alert: ReputeSlowChecks
        expr: |
          histogram_quantile(0.99,
            rate(repute_http_request_duration_seconds_bucket{group="check"}[5m])) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} takes over half a second for one check in a hundred."

      - alert: ReputeSheddingLoad
        expr: rate(repute_shed_requests_total[2m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps meeting its bound on {{ $labels.bound }}."

      - alert: ReputeReportQueueFilling
        expr: repute_queued_reports / repute_queued_reports_limit > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} takes in reports faster than it stores them."

      - alert: ReputeConnectionsNearLimit
        expr: repute_connections / repute_connections_limit > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is near its limit of connections, at which it closes idle ones."

      - alert: ReputeOutOfFiles
        expr: increase(repute_accept_failures_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not accept a connection. Raise its limit on open files."

      - alert: ReputeBackgroundWorkFailing
        expr: |
          increase(repute_background_failures_total[5m]) > 0
            and on (job, instance) repute_database_up == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps failing at {{ $labels.work }}. Its log has the cause."

      - alert: ReputeJobsWaiting
        expr: max by (job) (repute_oldest_due_job_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A job has been due for over 15 minutes."

      - alert: ReputeMessagesWaiting
        expr: max by (job, channel) (repute_oldest_message_seconds) > 300
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "A message by {{ $labels.channel }} has waited for over 5 minutes. It may be a login code."

      - alert: ReputeMessagesGivenUp
        expr: |
          sum by (job, channel)
            (increase(repute_deliveries_total{outcome="given_up"}[30m])) > 3
        labels: {severity: warning}
        annotations:
          summary: "Several messages by {{ $labels.channel }} were given up. The log has the causes."

      - alert: ReputeSubscriptionUnhealthy
        expr: |
          max by (job, source, state) (repute_subscription_state{state=~"failing|held|stale"}) == 1
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "The subscription {{ $labels.source }} is {{ $labels.state }}."

      - alert: ReputeListsStale
        expr: repute_list_age_seconds > 1800
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has not rebuilt its lists for half an hour."

      - alert: ReputeListShrank
        expr: |
          repute_list_entries{minimum_score="75"}
            < 0.5 * (repute_list_entries{minimum_score="75"} offset 1h > 100)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The blacklist of {{ $labels.instance }} has lost half its entries within an hour. A source may have expired."

      - alert: ReputeCertificateExpiring
        expr: repute_certificate_expiry_timestamp_seconds - time() < 10 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.instance }} has less than 10 days left."

      - alert: ReputeCertificateRenewalRefused
        expr: repute_certificate_renewal_refused == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use its renewed certificate, and keeps the old one. Its log has the cause."
