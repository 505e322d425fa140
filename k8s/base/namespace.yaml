apiVersion: v1
kind: Namespace
metadata:
  name: karum
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# It has no rights in the cluster. It is the place for a cloud's workload identity.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: karum
automountServiceAccountToken: false
