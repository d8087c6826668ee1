"""The configuration of the node's Prometheus: the shipped job, and one for the package's unit."""
import yaml

from tools import ROOT

UNUSED = {"source_labels": ["__name__"], "regex": ".*(_bucket|_forecast_|_duration_).*", "action": "drop"}
ANNOTATIONS = [f"__meta_kubernetes_pod_annotation_prometheus_io_{name}" for name in ("scrape", "port")]


def prometheus_configuration():
    """The label `exporter` is the pod that was scraped, or "unit"."""
    [pods] = yaml.safe_load((ROOT / "deploy/prometheus/scrape.yml").read_text())["scrape_configs"]
    pods["kubernetes_sd_configs"][0]["kubeconfig_file"] = "/etc/kubernetes/kubeconfig"
    pods["relabel_configs"] += [
        # Those who find pods by their annotations must find the same.
        {"source_labels": ANNOTATIONS, "regex": "true;10147", "action": "keep"},
        {"source_labels": ["__meta_kubernetes_pod_name"], "target_label": "exporter"}]
    pods["metric_relabel_configs"].append(UNUSED)
    unit = {"job_name": "unit", "metric_relabel_configs": [UNUSED],
            "static_configs": [{"targets": ["127.0.0.1:10147"], "labels": {"exporter": "unit"}}]}
    return yaml.safe_dump({"global": {"scrape_interval": "5s", "scrape_timeout": "5s"},
                           "scrape_configs": [pods, unit]})
