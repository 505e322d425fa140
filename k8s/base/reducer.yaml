apiVersion: apps/v1
kind: Deployment
metadata:
  name: karum-reducer
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: reducer }
  template:
    metadata:
      labels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: reducer }
    spec:
      containers:
        - name: karum
          image: karum
          args: [serve, reducer, --host=0.0.0.0, --port=8080]
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: karum-reducer
spec:
  maxUnavailable: 50%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: reducer }
