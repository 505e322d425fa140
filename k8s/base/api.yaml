apiVersion: apps/v1
kind: Deployment
metadata:
  name: karum-api
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: api }
  template:
    metadata:
      labels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: api }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: api }
      containers:
        - name: karum
          image: karum
          args: [serve, api, --host=0.0.0.0, --port=8080, '--precision=$(PRECISION)']
          env:
            - name: KARUM_API_TOKEN
              valueFrom:
                secretKeyRef: { name: karum, key: api-token }
          # Requests still arrive until every node has heard that the pod is going.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: karum-api
spec:
  selector: { app.kubernetes.io/name: karum, app.kubernetes.io/component: api }
  ports:
    - { name: http, port: 8080, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: karum-api
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: api }
