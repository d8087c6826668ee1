# Adds the sidecar to each workload that has the label jvmpulse/sidecar: "true" (docs/kubernetes.md).
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [service.yaml]
patches:
  - path: sidecar.yaml
    target:
      kind: Deployment|StatefulSet|DaemonSet|Job
      labelSelector: jvmpulse/sidecar=true
  - path: profiling.yaml
    target:
      kind: Deployment|StatefulSet|DaemonSet|Job
      labelSelector: jvmpulse/sidecar=true,jvmpulse/profiling=true
  # Any request would make a BestEffort pod a Burstable one.
  - patch: '[{"op": "remove", "path": "/spec/template/spec/initContainers/0/resources"}]'
    target:
      kind: Deployment|StatefulSet|DaemonSet|Job
      labelSelector: jvmpulse/sidecar=true,jvmpulse/pod-class=BestEffort

  # A pod gets only annotations that it does not have. A patch cannot select by those, so for the next steps they
  # stand in for the workload's labels.
  - patch: |
      - {op: move, from: /metadata/labels, path: /ownLabels}
      - {op: copy, from: /spec/template/metadata/annotations, path: /metadata/labels}
    target:
      kind: Deployment|StatefulSet|DaemonSet|Job
      labelSelector: jvmpulse/sidecar=true
  - patch: |
      - {op: add, path: /spec/template/metadata/annotations/prometheus.io~1scrape, value: "true"}
      - {op: add, path: /spec/template/metadata/annotations/prometheus.io~1port, value: "10147"}
      - {op: add, path: /spec/template/metadata/labels/jvmpulse~1annotated, value: pod}
    target:
      labelSelector: jvmpulse/patching,!prometheus.io/scrape,!prometheus.io/port,!prometheus.io/path,!prometheus.io/scheme
  # These two kinds of pod have the sidecar scraped as they are: with no port named, each port is.
  - patch: |
      - {op: add, path: /spec/template/metadata/labels/jvmpulse~1annotated, value: pod}
    target:
      labelSelector: jvmpulse/patching,prometheus.io/scrape=true,prometheus.io/port=10147
  - patch: |
      - {op: add, path: /spec/template/metadata/labels/jvmpulse~1annotated, value: pod}
    target:
      labelSelector: jvmpulse/patching,prometheus.io/scrape=true,!prometheus.io/port,!prometheus.io/path,!prometheus.io/scheme
  - patch: |
      - op: add
        path: /spec/template/metadata/annotations/cluster-autoscaler.kubernetes.io~1safe-to-evict-local-volumes
        value: jvmpulse-record
    target:
      labelSelector: jvmpulse/patching,!cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes
  - patch: |
      - {op: remove, path: /metadata/labels}
      - {op: move, from: /ownLabels, path: /metadata/labels}
      - {op: remove, path: /spec/template/metadata/annotations/jvmpulse~1patching}
    target:
      labelSelector: jvmpulse/patching
