apiVersion: 1
providers:
  - name: jvmpulse
    options: {path: /etc/dashboards}
