apiVersion: v2
name: shop
version: 1.0.0
dependencies:
  - {name: jvmpulse, version: 0.2.0, repository: "file://../../../helm/jvmpulse"}
