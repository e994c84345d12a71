apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: weir
spec:
  selector:
    matchLabels: {app: weir}
  endpoints:
    - {port: http, path: /metrics, interval: 30s}
