resources: [workloads.yaml]
components: [../../../deploy/kustomize]
images:
  - {name: jvmpulse, newName: example.com/jvmpulse}
