apiVersion: v2
name: jvmpulse
description: Prometheus exporter for a JVM's CPU, threads and GC, with nothing loaded into the JVM
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.25.0-0"
keywords: [jvm, java, prometheus, exporter, gc]
