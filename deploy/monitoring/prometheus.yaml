# For a Prometheus on the network of ../compose.yaml. See docs/monitoring.md.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: millrace
    # Each name has an address for each replica, and each replica counts only its own work.
    dns_sd_configs:
      - names: [gateway, channel, subscription, coordinator]
        type: A
        port: 7070
