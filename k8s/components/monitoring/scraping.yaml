apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: karum-api
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: api }
  podMetricsEndpoints:
    - port: http
      path: /metrics
      authorization:
        credentials: { name: karum, key: api-token }
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: karum-tasks
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: karum }
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: [worker, trainer, reducer] }
  podMetricsEndpoints:
    - port: http
      path: /metrics
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: karum-scraping
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: karum }
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports:
        - port: http
