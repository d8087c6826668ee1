apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
resolvConf: ""
makeIPTablesUtilChains: false
runtimeRequestTimeout: 15m
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
tlsCertFile: /etc/kubernetes/api.crt
tlsPrivateKeyFile: /etc/kubernetes/api.key
# A GC log rotates every few dozen pauses.
containerLogMaxSize: 32Ki
containerLogMonitorInterval: 5s
# Less routine work for an emulated CPU.
evictionHard: {}
localStorageCapacityIsolation: false
nodeLeaseDurationSeconds: 400
nodeStatusUpdateFrequency: 1m
syncFrequency: 5m
volumeStatsAggPeriod: 1h
