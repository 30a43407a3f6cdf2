apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingest
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: ingest}
  template:
    metadata:
      labels: {app.kubernetes.io/component: ingest}
    spec:
      containers:
        - name: everwhen
          args: [serve, ingest]
          env:
            - name: EVERWHEN_EMBEDDER_API_KEY
              valueFrom:
                secretKeyRef: {name: everwhen, key: embedder-api-key, optional: true}
            - name: EVERWHEN_LLM_API_KEY
              valueFrom:
                secretKeyRef: {name: everwhen, key: llm-api-key, optional: true}
          # The embedder and the judge take about 450 MB each, and statement indexes up to half of index_memory_mb.
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 3Gi}
---
# Headless, so that callers see each replica.
apiVersion: v1
kind: Service
metadata:
  name: ingest
spec:
  clusterIP: None
  selector: {app.kubernetes.io/component: ingest}
  ports:
    - {name: grpc, port: 7410, targetPort: grpc}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: ingest
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ingest}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ingest
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: ingest}
