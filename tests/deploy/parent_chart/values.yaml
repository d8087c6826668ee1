jvmpulse:
  mode: none
  gcLog: {enabled: true}
