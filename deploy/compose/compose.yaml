# A demo, not a production set-up: docker compose -f deploy/compose/compose.yaml up --build
name: jvmpulse-demo
services:
  demo:
    image: eclipse-temurin:21-jdk
    user: "65534:65534"
    cpus: 0.75
    init: true
    volumes:
      - ../../demo:/demo:ro
    command:
      - sh
      - -c
      - >-
        javac -d /tmp /demo/Workload.java &&
        exec java -Xmx128m -XX:+UseG1GC -cp /tmp
        '-Xlog:gc*,gc+ergo+cset=trace,gc+refine+stats=debug,gc+plab=debug,gc+phases=debug:file=/tmp/gc.log'
        Workload

  # A sidecar: it needs the JVM's pid namespace, uid and gid, and nothing else.
  jvmpulse:
    build: ../..
    pid: service:demo
    user: "65534:65534"
    read_only: true
    cap_drop: [ALL]
    volumes: ["record:/var/lib/jvmpulse"]
    ports: ["127.0.0.1:10147:10147"]

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus:/etc/prometheus/rules:ro
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.0.2
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/jvmpulse-fleet.json
    volumes:
      - ./grafana-datasource.yml:/etc/grafana/provisioning/datasources/jvmpulse.yml:ro
      - ./grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/jvmpulse.yml:ro
      - ../grafana:/etc/dashboards:ro
    ports: ["127.0.0.1:3000:3000"]

volumes:
  record:
