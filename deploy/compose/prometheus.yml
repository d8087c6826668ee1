global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files: [rules/*.rules.yml]
scrape_configs:
  - job_name: jvmpulse
    static_configs:
      - targets: ["jvmpulse:10147"]
