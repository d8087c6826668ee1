# Adds the sidecar to each workload that has the label jvmpulse/sidecar: "true" (docs/kubernetes.md).
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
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
