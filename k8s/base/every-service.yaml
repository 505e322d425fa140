# What the API, the worker and the reducer share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  template:
    spec:
      serviceAccountName: karum
      # The Service karum-api would otherwise put variables such as KARUM_API_PORT among Karum's own.
      enableServiceLinks: false
      # KARUM_GRACE_SECONDS to finish the tasks in hand, and time to hand back the rest.
      terminationGracePeriodSeconds: 330
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: karum
          ports:
            - { name: http, containerPort: 8080 }
          envFrom:
            - configMapRef: { name: karum-settings }
            - secretRef: { name: karum-store, optional: true }
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: karum, key: redis-password }
            # KEDA takes the address in parts, so the parts are the settings.
            - name: KARUM_REDIS_URL
              value: $(REDIS_SCHEME)://:$(REDIS_PASSWORD)@$(REDIS_ADDRESS)/$(REDIS_DATABASE)
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          # It fails when work has stopped moving, and never because Redis or the store is away.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: models, mountPath: /etc/karum/models, readOnly: true }
            - { name: cache, mountPath: /cache }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: models, configMap: { name: karum-models } }
        - { name: cache, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
