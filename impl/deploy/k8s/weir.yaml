apiVersion: apps/v1
kind: Deployment
metadata:
  name: weir
spec:
  replicas: 2
  selector:
    matchLabels: {app: weir}
  template:
    metadata:
      labels: {app: weir}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: weir
          image: weir
          ports:
            - {name: http, containerPort: 5076}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /healthz, port: http}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 512Mi}
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
      volumes:
        - name: config
          projected:
            sources:
              - configMap: {name: weir-config}
              - secret: {name: weir-keys}
---
apiVersion: v1
kind: Service
metadata:
  name: weir
  labels: {app: weir}
spec:
  selector: {app: weir}
  ports:
    - {name: http, port: 5076, targetPort: http}
