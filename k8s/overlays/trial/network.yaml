apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: karum-to-servers
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: karum }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [valkey, s3] }
      ports:
        - port: 6379
        - port: 8333
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: servers-from-karum
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [valkey, s3] }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: karum }
      ports:
        - port: 6379
        - port: 8333
