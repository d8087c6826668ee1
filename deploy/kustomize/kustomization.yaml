# Adds the sidecar to each workload that has the label jvmpulse/sidecar: "true" (docs/kubernetes.md).
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: sidecar.yaml
    target:
      kind: Deployment|StatefulSet|DaemonSet|Job
      labelSelector: jvmpulse/sidecar=true
