# Scrapes a Repute whose setting metrics.listen is "127.0.0.1:9464".

rule_files:
  - alerts.yml

scrape_configs:
  # The rules know the job by this name. Give it every node of one service.
  - job_name: repute
    scrape_interval: 15s
    static_configs:
      - targets: ["127.0.0.1:9464"]
