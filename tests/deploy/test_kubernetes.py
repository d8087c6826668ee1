"""The chart and the Kustomize component, against a real API server."""
import json
import shutil

import pytest
import yaml

from chart import CHART, SIDECAR, only, pod_spec, render, with_component
from tools import ROOT, run

EXTRAS = {name: {"enabled": True} for name in ("podMonitor", "prometheusRule", "dashboards", "networkPolicy")}
GUARANTEED = {"limits": {"cpu": 2, "memory": "1Gi"}}
GPU = {"key": "gpu", "operator": "Exists"}
ANY_NO_SCHEDULE = {"effect": "NoSchedule", "operator": "Exists"}
SECURED = {"web": {"tlsSecret": "tls", "basicAuthUsers": {"prometheus": "$2y$10$" + "a" * 53}}}


@pytest.fixture
def install(cluster, tmp_path):
    def install_and_fetch(release, namespace, kind, values):
        (tmp_path / "values.json").write_text(json.dumps(values))
        cluster.helm("upgrade", "--install", release, CHART, "-n", namespace, "-f", tmp_path / "values.json")
        return cluster.call(f"/apis/apps/v1/namespaces/{namespace}/{kind}/{release}-jvmpulse")
    return install_and_fetch


def names(containers):
    return [container["name"] for container in containers]


def host_paths(pod):
    return {volume["hostPath"]["path"] for volume in pod["volumes"] if "hostPath" in volume}


def test_chart_lints():
    assert "0 chart(s) failed" in run("helm", "lint", "--strict", CHART)


def test_daemonset_with_every_extra_is_admitted_only_where_host_pids_are(cluster, install):
    daemonset = install("nodes", "privileged", "daemonsets", {**EXTRAS, **SECURED})
    pod = cluster.add_pod_of(daemonset, "privileged")["spec"]
    assert pod["hostPID"]
    assert pod["containers"][0]["securityContext"]["capabilities"] == {
        "drop": ["ALL"], "add": ["SYS_PTRACE", "DAC_READ_SEARCH"]}
    assert names(mount for mount in pod["containers"][0]["volumeMounts"] if not mount.get("readOnly")) == [
        "jvmpulse-record"]
    assert host_paths(pod) == {"/var/log/containers", "/var/log/pods", "/sys/fs/cgroup",
                               "/var/lib/jvmpulse-pods/privileged_nodes-jvmpulse"}
    with pytest.raises(AssertionError, match="violates PodSecurity"):
        cluster.add_pod_of(daemonset, "restricted")


@pytest.mark.parametrize("values, count", [
    ({"podLogs": False, "cgroups": False}, 0), ({"podLogs": False}, 1), ({"dockerLogs": True}, 4)])
def test_the_nodes_folders_are_mounted_as_asked(values, count):
    pod = pod_spec("DaemonSet", {"daemonset": values, "storage": {"enabled": False}})
    assert len(host_paths(pod)) == count
    assert ("--path.logs=/host/var/log" in pod["containers"][0]["args"]) == values.get("podLogs", True)


@pytest.mark.parametrize("values, source, flags", [
    ({}, {"hostPath": {"path": "/var/lib/jvmpulse-pods/default_test-jvmpulse", "type": "DirectoryOrCreate"}},
     []),
    ({"storage": None, **SIDECAR}, {"emptyDir": {"sizeLimit": "384Mi"}}, []),
    ({"storage": {"maxSize": "2Gi", "retention": "3d"}, **SIDECAR}, {"emptyDir": {"sizeLimit": "2624Mi"}},
     ["--storage.max-size=2GiB", "--storage.retention=3d"]),
    ({"daemonset": {"securityContext": {"runAsUser": 1000}}}, {"emptyDir": {"sizeLimit": "384Mi"}}, []),
    ({"storage": {"hostPath": "/data"}}, {"hostPath": {"path": "/data", "type": "DirectoryOrCreate"}}, []),
    ({"storage": {"volume": {"persistentVolumeClaim": {"claimName": "kept"}}}, **SIDECAR},
     {"persistentVolumeClaim": {"claimName": "kept"}}, []),
    ({"storage": {"enabled": False}, **SIDECAR}, None, ["--no-storage"])])
def test_the_record_has_a_volume_that_its_user_can_write_and_that_it_cannot_outgrow(values, source, flags):
    pod = pod_spec("Deployment" if "app" in values else "DaemonSet", values)
    [exporter] = pod.get("initContainers") or pod["containers"]
    assert {volume.pop("name"): volume for volume in pod["volumes"]}.get("jvmpulse-record") == source
    assert [flag for flag in exporter["args"] if "storage" in flag] == flags
    [folder] = [each["value"] for each in exporter["env"] if each["name"] == "STATE_DIRECTORY"]
    assert ({"name": "jvmpulse-record", "mountPath": folder} in exporter["volumeMounts"]) == bool(source)


@pytest.mark.parametrize("app, limits", [({}, None), ({"requests": {"cpu": 1}}, {"memory": "96Mi"})])
def test_the_resources_of_the_last_release_count_as_the_default(app, limits):
    released = {"requests": {"cpu": "5m", "memory": "24Mi"}, "limits": {"memory": "64Mi"}}
    values = {**SIDECAR, "app": {"image": "shop:1", "resources": app}, "sidecar": {"resources": released}}
    [sidecar] = pod_spec("Deployment", values)["initContainers"]
    assert sidecar["resources"].get("limits") == limits and bool(sidecar["resources"]) == bool(limits)


@pytest.mark.parametrize("kind, values, expected", [
    ("DaemonSet", {"tolerations": [GPU]}, [GPU, ANY_NO_SCHEDULE]),
    ("DaemonSet", {"daemonset": {"tolerations": None}}, [ANY_NO_SCHEDULE]),  # as under --reuse-values
    ("DaemonSet", {"daemonset": {"tolerations": []}}, None),
    ("Deployment", {**SIDECAR, "tolerations": [GPU]}, [GPU])])
def test_the_daemonset_alone_tolerates_more_than_it_is_told(kind, values, expected):
    assert pod_spec(kind, values).get("tolerations") == expected


def test_a_sidecar_that_reads_memory_has_the_right_to_trace_and_the_jvm_does_not(cluster, install):
    deployment = install("memory", "privileged", "deployments", {**SIDECAR, "readMemory": True})
    pod = cluster.add_pod_of(deployment, "privileged")["spec"]
    [sidecar], [app] = pod["initContainers"], pod["containers"]
    assert "--read-memory" in sidecar["args"] and not host_paths(pod)
    rights = sidecar["securityContext"]
    assert rights["runAsUser"] == 0 and rights["runAsNonRoot"] is False
    assert "SYS_PTRACE" in rights["capabilities"]["add"]
    assert app["securityContext"]["capabilities"] == {"drop": ["ALL"]}


@pytest.mark.parametrize("endpoint, honoured", [({}, True), ({"honorLabels": False}, False)])
def test_the_pod_monitor_keeps_the_jvms_own_pod_labels_unless_told(endpoint, honoured):
    monitor = only("PodMonitor", render({"podMonitor": {"enabled": True, "endpoint": endpoint}}))
    assert monitor["spec"]["podMetricsEndpoints"][0]["honorLabels"] == honoured


@pytest.mark.parametrize("values, wanted", [
    ({}, True), ({"daemonset": {"dropInLabels": False}}, False), (SIDECAR, False)])
def test_drop_in_names_are_relabelled_under_the_daemonset_before_the_users_own_rules(values, wanted):
    own = {"action": "labeldrop", "regex": "target"}
    documents = render({**values, "podMonitor": {"enabled": True, "endpoint": {"metricRelabelings": [own]}}})
    *shipped, last = only("PodMonitor", documents)["spec"]["podMetricsEndpoints"][0]["metricRelabelings"]
    assert last == own and bool(shipped) == wanted
    assert ("--metrics.drop-in-labels" in json.dumps(documents)) == wanted


def test_native_sidecar_is_admitted_under_restricted(cluster, install):
    app = {"image": "shop:1", "uid": 1000770000, "ports": [{"containerPort": 8080}],
           "env": [{"name": "JDK_JAVA_OPTIONS", "value": "-Xmx1g"}]}
    values = {**SIDECAR, **EXTRAS, **SECURED, "app": app, "gcLog": {"enabled": True}}
    pod = cluster.add_pod_of(install("native", "restricted", "deployments", values), "restricted")["spec"]
    assert pod["shareProcessNamespace"]
    assert pod["securityContext"]["runAsUser"] == 1000770000
    assert pod["initContainers"][0]["restartPolicy"] == "Always"
    [options] = pod["containers"][0]["env"]
    assert options["value"].startswith("-Xmx1g -Xlog:gc*")


@pytest.mark.parametrize("name, resources, expected", [
    ("limits", {"limits": {"cpu": 2, "memory": "1Gi"}}, "Guaranteed"),
    ("units", {"limits": {"cpu": 1.5, "memory": "1Gi"}, "requests": {"cpu": "1500m", "memory": "1024Mi"}},
     "Guaranteed"),
    ("bytes", {"limits": {"cpu": "1", "memory": "2G"}, "requests": {"memory": 2 * 10**9}}, "Guaranteed"),
    ("less", {"limits": {"cpu": 2, "memory": "1Gi"}, "requests": {"cpu": 1}}, "Burstable"),
    ("half", {"limits": {"memory": "1Gi"}}, "Burstable"),
    ("nothing", {}, "BestEffort")])
def test_the_sidecar_keeps_its_pods_class(cluster, install, name, resources, expected):
    values = {**SIDECAR, "app": {"image": "shop:1", "resources": resources}}
    pod = cluster.add_pod_of(install(name, "restricted", "deployments", values), "restricted")
    assert pod["status"]["qosClass"] == expected
    limits = pod["spec"]["initContainers"][0]["resources"].get("limits", {})
    assert ("cpu" in limits) == (expected == "Guaranteed")


@pytest.mark.parametrize("app, given, expected", [
    ({}, {"limits": {"memory": "99Mi"}}, {"cpu": "5m", "memory": "56Mi"}),
    (GUARANTEED, {"limits": {"cpu": "30m", "memory": "99Mi"}}, {"cpu": "30m", "memory": "99Mi"}),
    (GUARANTEED, {"requests": {"cpu": "250m"}}, {"cpu": "250m", "memory": "96Mi"})])
def test_the_sidecars_requests_follow_what_the_user_set(app, given, expected):
    values = {**SIDECAR, "app": {"image": "shop:1", "resources": app}, "sidecar": {"resources": given}}
    [sidecar] = only("Deployment", render(values))["spec"]["template"]["spec"]["initContainers"]
    assert sidecar["resources"]["requests"] == expected
    assert given.get("limits", {}).items() <= sidecar["resources"]["limits"].items()


def test_classic_sidecar_is_admitted_and_a_new_configuration_rolls_it(cluster, install):
    values = {**SIDECAR, "sidecar": {"native": False}}
    first = install("classic", "restricted", "deployments", values)
    assert names(cluster.add_pod_of(first, "restricted")["spec"]["containers"]) == ["app", "jvmpulse"]
    values["config"] = {"log": {"level": "debug"}}
    second = install("classic", "restricted", "deployments", values)
    assert first["spec"]["template"] != second["spec"]["template"]


def test_another_chart_can_include_the_sidecar(cluster, tmp_path):
    chart = shutil.copytree(ROOT / "tests/deploy/parent_chart", tmp_path / "shop")
    run("helm", "package", CHART, "--destination", chart / "charts")
    cluster.helm("install", "shop", chart, "-n", "restricted")
    deployment = cluster.call("/apis/apps/v1/namespaces/restricted/deployments/shop")
    pod = cluster.add_pod_of(deployment, "restricted")["spec"]
    assert names(pod["initContainers"]) == ["jvmpulse"]
    resources = pod["initContainers"][0]["resources"]
    assert resources["requests"] == resources["limits"]
    assert names(pod["containers"][0]["env"]) == ["JDK_JAVA_OPTIONS"]


def test_kustomize_component_adds_the_sidecar_to_labelled_workloads(cluster):
    found, classes = {}, {}
    for workload in yaml.safe_load_all(run("kustomize", "build", ROOT / "tests/deploy/overlay")):
        created = cluster.create(workload, "restricted")
        if workload["kind"] == "Service":
            continue
        pod = cluster.add_pod_of(created, "restricted")
        found[workload["metadata"]["name"]] = names(pod["spec"].get("initContainers", []))
        classes[workload["metadata"]["name"]] = pod["status"]["qosClass"]
    assert found == {"web": ["jvmpulse", "migrate"], "store": ["jvmpulse", "migrate"],
                     "nightly": ["jvmpulse"], "unlabelled": []}
    assert (classes["web"], classes["store"], classes["nightly"]) == ("Guaranteed", "Burstable", "BestEffort")


def test_kustomize_component_changes_no_label_or_annotation_that_was_there(tmp_path):
    cases = [({}, "pod"), ({"scrape": "true"}, "pod"), ({"scrape": "true", "port": "10147"}, "pod"),
             ({"scrape": "false"}, "service"), ({"scrape": "true", "path": "/actuator"}, "service"),
             ({"scrape": "true", "port": "8443", "scheme": "https"}, "service")]
    workloads = [{
        "apiVersion": "apps/v1", "kind": "Deployment",
        "metadata": {"name": f"app-{number}", "labels": {"jvmpulse/sidecar": "true"},
                     "annotations": {"team": "sales"}},
        "spec": {"template": {"metadata": {"annotations": {
            "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes": "cache,jvmpulse-record",
            **{f"prometheus.io/{key}": value for key, value in given.items()}}}}}}
        for number, (given, _) in enumerate(cases)]
    for before, after, (given, carrier) in zip(workloads, with_component(tmp_path, workloads), cases):
        assert after.keys() == before.keys() and after["metadata"] == before["metadata"]
        added = {} if given else {"prometheus.io/scrape": "true", "prometheus.io/port": "10147"}
        assert after["spec"]["template"]["metadata"] == {
            "annotations": {**before["spec"]["template"]["metadata"]["annotations"], **added},
            "labels": {"jvmpulse/annotated": carrier}}


def test_kustomize_component_and_chart_agree_on_the_sidecar():
    patch = yaml.safe_load((ROOT / "deploy/kustomize/sidecar.yaml").read_text())
    [component] = patch["spec"]["template"]["spec"]["initContainers"]
    values = {**SIDECAR, "sidecar": {"podClass": "Guaranteed"}}
    pod = pod_spec("Deployment", values)
    [chart] = pod["initContainers"]
    assert all(mount in chart["volumeMounts"] for mount in component.pop("volumeMounts"))
    assert all(volume in pod["volumes"] for volume in patch["spec"]["template"]["spec"]["volumes"])
    assert component == {key: chart[key] for key in component}


def test_chart_carries_the_rules_and_dashboards_unchanged():
    documents = render(EXTRAS)
    rule_files = sorted(ROOT.glob("deploy/prometheus/*.rules.yml"))
    groups = [group for file in rule_files for group in yaml.safe_load(file.read_text())["groups"]]
    assert groups and only("PrometheusRule", documents)["spec"]["groups"] == groups
    shipped = {name: text for each in documents for name, text in each.get("data", {}).items()
               if name.endswith(".json")}
    assert shipped and shipped == {file.name: file.read_text() for file in ROOT.glob("deploy/grafana/*.json")}


def test_probes_only_connect_when_clients_need_a_certificate():
    values = {"web": {"tlsSecret": "tls", "requireClientCertificate": True}}
    [container] = only("DaemonSet", render(values))["spec"]["template"]["spec"]["containers"]
    assert "tcpSocket" in container["livenessProbe"] and "tcpSocket" in container["readinessProbe"]


@pytest.mark.parametrize("values, flags, cause", [
    ({"mode": "sidecar"}, [], "needs app.image"),
    ({"app": {"image": "shop:1"}}, [], "need mode: sidecar"),
    ({"podMonitors": {}}, [], "podMonitors"),
    ({"web": {"basicAuthUsers": {"alice": "plain"}}}, [], "alice"),
    ({"web": {"requireClientCertificate": True}}, [], "needs web.tlsSecret"),
    ({"storage": {"maxSize": "1TB"}}, [], "maxSize"),
    ({"config": {"storage": {"max_size": "1GiB"}}}, [], "storage.maxSize"),
    ({**SIDECAR, "extraArgs": ["--storage.path=/tmp"]}, [], "storage.volume"),
    (SIDECAR, ["--kube-version=1.28.0"], "sidecar.native=false")])
def test_bad_values_are_refused_by_name(values, flags, cause):
    with pytest.raises(AssertionError, match=f"(?s)Error.*{cause}"):
        render(values, *flags)
