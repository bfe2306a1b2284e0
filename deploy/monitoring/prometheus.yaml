# For a Prometheus inside the cluster. The alerts and the dashboard rely on the labels `job` and `service`.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: t3hex
    kubernetes_sd_configs:
      - role: pod
        namespaces:
          names: [t3hex]
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_container_port_name]
        regex: metrics
        action: keep
      - source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_name]
        target_label: service
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: instance
