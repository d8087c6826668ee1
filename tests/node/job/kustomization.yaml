resources: [job.yaml]
components: [../../../deploy/kustomize]
images:
  - {name: jvmpulse, newName: registry.test/jvmpulse}
