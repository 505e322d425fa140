# Narrow the range to your Redis. Add the port of a store that is not on 443.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: karum-redis
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: karum }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
      ports:
        - { port: 6379, endPort: 6380 }
