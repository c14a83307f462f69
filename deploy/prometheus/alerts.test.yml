# For `promtool test rules`. Each alert is first quiet and then fires.

rule_files:
  - alerts.yml

tests:
  - interval: 1m
    input_series:
      - series: up{job="repute", instance="a"}
        values: 1x4 0x9
    alert_rule_test:
      - {alertname: ReputeDown, eval_time: 6m, exp_alerts: []}
      - alertname: ReputeDown
        eval_time: 8m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: critical}
            exp_annotations:
              summary: "a does not answer."

  - interval: 1m
    input_series:
      - series: repute_loaded{job="repute", instance="a"}
        values: 0x15
      - series: repute_loaded{job="repute", instance="b"}
        values: 0x4 1x10
    alert_rule_test:
      - {alertname: ReputeStillLoading, eval_time: 9m, exp_alerts: []}
      - alertname: ReputeStillLoading
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: critical}
            exp_annotations:
              summary: "a has not loaded its database, and refuses every call."

  - interval: 1m
    input_series:
      - series: repute_database_up{job="repute", instance="a"}
        values: 1 0 1 1 0x5
    alert_rule_test:
      - {alertname: ReputeDatabaseUnreachable, eval_time: 2m, exp_alerts: []}
      - alertname: ReputeDatabaseUnreachable
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: critical}
            exp_annotations:
              summary: "a cannot reach its database. It answers checks and refuses reports."

  - interval: 1m
    input_series:
      - series: repute_follower_lag_seconds{job="repute", instance="a"}
        values: 0 1 2 30+60x5
    alert_rule_test:
      - {alertname: ReputeFallingBehind, eval_time: 4m, exp_alerts: []}
      - alertname: ReputeFallingBehind
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: warning}
            exp_annotations:
              summary: "a has not caught up with its database, so its answers are out of date."

  - interval: 1m
    input_series:
      - series: repute_http_requests_total{job="repute", instance="a", group="page", status="500"}
        values: 0x9 1x5
      - series: repute_http_requests_total{job="repute", instance="a", group="tool", status="500"}
        values: 0+1x15
    alert_rule_test:
      - {alertname: ReputeInternalErrors, eval_time: 8m, exp_alerts: []}
      - alertname: ReputeInternalErrors
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: warning}
            exp_annotations:
              summary: "a has answered with status 500. Its log has the cause."

  - interval: 1m
    input_series:
      - series: repute_http_requests_total{job="repute", instance="a", group="report", status="200"}
        values: 0+100x25
      - series: repute_http_requests_total{job="repute", instance="a", group="report", status="503"}
        values: 0+1x9 60+50x15
    alert_rule_test:
      - {alertname: ReputeRefusingReports, eval_time: 12m, exp_alerts: []}
      - alertname: ReputeRefusingReports
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: critical}
            exp_annotations:
              summary: "a turns reports away. Look at the database's disk and load."

  - interval: 1m
    input_series:
      - series: repute_http_request_duration_seconds_bucket{job="repute", instance="a", group="check", le="0.25"}
        values: 0+100x9 990+90x20
      - series: repute_http_request_duration_seconds_bucket{job="repute", instance="a", group="check", le="1"}
        values: 0+100x30
      - series: repute_http_request_duration_seconds_bucket{job="repute", instance="a", group="check", le="+Inf"}
        values: 0+100x30
    alert_rule_test:
      - {alertname: ReputeSlowChecks, eval_time: 15m, exp_alerts: []}
      - alertname: ReputeSlowChecks
        eval_time: 25m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, group: check, severity: warning}
            exp_annotations:
              summary: "a takes over half a second for one check in a hundred."

  - interval: 1m
    input_series:
      - series: repute_shed_requests_total{job="repute", instance="a", bound="queue"}
        values: 0 5x9 10+5x10
    alert_rule_test:
      - {alertname: ReputeSheddingLoad, eval_time: 8m, exp_alerts: []}
      - alertname: ReputeSheddingLoad
        eval_time: 18m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, bound: queue, severity: warning}
            exp_annotations:
              summary: "a keeps meeting its bound on queue."

  - interval: 1m
    input_series:
      - series: repute_queued_reports{job="repute", instance="a"}
        values: 40x9 60x9
      - series: repute_queued_reports_limit{job="repute", instance="a"}
        values: 100x20
    alert_rule_test:
      - {alertname: ReputeReportQueueFilling, eval_time: 9m, exp_alerts: []}
      - alertname: ReputeReportQueueFilling
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: warning}
            exp_annotations:
              summary: "a takes in reports faster than it stores them."

  - interval: 1m
    input_series:
      - series: repute_connections{job="repute", instance="a"}
        values: 80x11 99x15
      - series: repute_connections_limit{job="repute", instance="a"}
        values: 100x30
    alert_rule_test:
      - {alertname: ReputeConnectionsNearLimit, eval_time: 11m, exp_alerts: []}
      - alertname: ReputeConnectionsNearLimit
        eval_time: 23m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: warning}
            exp_annotations:
              summary: "a is near its limit of connections, at which it closes idle ones."

  - interval: 1m
    input_series:
      - series: repute_accept_failures_total{job="repute", instance="a"}
        values: 0x4 3x5
    alert_rule_test:
      - {alertname: ReputeOutOfFiles, eval_time: 4m, exp_alerts: []}
      - alertname: ReputeOutOfFiles
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: warning}
            exp_annotations:
              summary: "a could not accept a connection. Raise its limit on open files."

  - interval: 1m
    input_series:
      - series: repute_background_failures_total{job="repute", instance="a", work="ranking"}
        values: 0+1x20
      - series: repute_database_up{job="repute", instance="a"}
        values: 1x20
      - series: repute_background_failures_total{job="repute", instance="b", work="ranking"}
        values: 0+1x20
      - series: repute_database_up{job="repute", instance="b"}
        values: 0x20
    alert_rule_test:
      - {alertname: ReputeBackgroundWorkFailing, eval_time: 10m, exp_alerts: []}
      - alertname: ReputeBackgroundWorkFailing
        eval_time: 18m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, work: ranking, severity: warning}
            exp_annotations:
              summary: "a keeps failing at ranking. Its log has the cause."

  - interval: 1m
    input_series:
      - series: repute_oldest_due_job_seconds{job="repute", instance="a"}
        values: 0+60x25
      - series: repute_oldest_due_job_seconds{job="repute", instance="b"}
        values: 0+60x25
    alert_rule_test:
      - {alertname: ReputeJobsWaiting, eval_time: 18m, exp_alerts: []}
      - alertname: ReputeJobsWaiting
        eval_time: 22m
        exp_alerts:
          - exp_labels: {job: repute, severity: warning}
            exp_annotations:
              summary: "A job has been due for over 15 minutes."

  - interval: 1m
    input_series:
      - series: repute_oldest_message_seconds{job="repute", instance="a", channel="mail"}
        values: 0+60x10
      - series: repute_oldest_message_seconds{job="repute", instance="a", channel="sms"}
        values: 0x10
    alert_rule_test:
      - {alertname: ReputeMessagesWaiting, eval_time: 6m, exp_alerts: []}
      - alertname: ReputeMessagesWaiting
        eval_time: 9m
        exp_alerts:
          - exp_labels: {job: repute, channel: mail, severity: warning}
            exp_annotations:
              summary: "A message by mail has waited for over 5 minutes. It may be a login code."

  - interval: 1m
    input_series:
      - series: repute_deliveries_total{job="repute", instance="a", channel="sms", outcome="given_up"}
        values: 0 1x9 6x5
      - series: repute_deliveries_total{job="repute", instance="a", channel="sms", outcome="sent"}
        values: 0+9x15
    alert_rule_test:
      - {alertname: ReputeMessagesGivenUp, eval_time: 9m, exp_alerts: []}
      - alertname: ReputeMessagesGivenUp
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: repute, channel: sms, severity: warning}
            exp_annotations:
              summary: "Several messages by sms were given up. The log has the causes."

  - interval: 1m
    input_series:
      - series: repute_subscription_state{job="repute", instance="a", source="feed", state="held"}
        values: 1x130
      - series: repute_subscription_state{job="repute", instance="a", source="tor", state="healthy"}
        values: 1x130
    alert_rule_test:
      - {alertname: ReputeSubscriptionUnhealthy, eval_time: 1h, exp_alerts: []}
      - alertname: ReputeSubscriptionUnhealthy
        eval_time: 125m
        exp_alerts:
          - exp_labels: {job: repute, source: feed, state: held, severity: warning}
            exp_annotations:
              summary: "The subscription feed is held."

  - interval: 1m
    input_series:
      - series: repute_list_age_seconds{job="repute", instance="a"}
        values: 0+60x40
    alert_rule_test:
      - {alertname: ReputeListsStale, eval_time: 30m, exp_alerts: []}
      - alertname: ReputeListsStale
        eval_time: 37m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: critical}
            exp_annotations:
              summary: "a has not rebuilt its lists for half an hour."

  - interval: 1m
    input_series:
      - series: repute_list_entries{job="repute", instance="a", minimum_score="75"}
        values: 1000x69 400x20
      - series: repute_list_entries{job="repute", instance="b", minimum_score="75"}
        values: 10x69 1x20
    alert_rule_test:
      - {alertname: ReputeListShrank, eval_time: 69m, exp_alerts: []}
      - alertname: ReputeListShrank
        eval_time: 82m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, minimum_score: "75", severity: warning}
            exp_annotations:
              summary: "The blacklist of a has lost half its entries within an hour. A source may have expired."

  - interval: 1m
    input_series:
      - series: repute_certificate_expiry_timestamp_seconds{job="repute", instance="a"}
        values: 864600x90
    alert_rule_test:
      - {alertname: ReputeCertificateExpiring, eval_time: 65m, exp_alerts: []}
      - alertname: ReputeCertificateExpiring
        eval_time: 75m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: warning}
            exp_annotations:
              summary: "The certificate of a has less than 10 days left."

  - interval: 1m
    input_series:
      - series: repute_certificate_renewal_refused{job="repute", instance="a"}
        values: 0 1 0 1x9
    alert_rule_test:
      - {alertname: ReputeCertificateRenewalRefused, eval_time: 7m, exp_alerts: []}
      - alertname: ReputeCertificateRenewalRefused
        eval_time: 9m
        exp_alerts:
          - exp_labels: {job: repute, instance: a, severity: warning}
            exp_annotations:
              summary: "a cannot use its renewed certificate, and keeps the old one. Its log has the cause."
