# Not for use alone: an overlay names the image, the host, PostgreSQL and Temporal. See docs/reference/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - ingest.yaml
  - retrieval.yaml
  - graph.yaml
  - consolidation.yaml
  - gateway.yaml
  - worker.yaml
  - migrate.yaml
  - routes.yaml
  - network-policies.yaml
configMapGenerator:
  - name: settings
    literals:
      - EVERWHEN_HOST=0.0.0.0
      - EVERWHEN_PORT=7410
      - EVERWHEN_HTTP_PORT=7411
      - EVERWHEN_DATA=/data
      - EVERWHEN_LOG_FORMAT=json
      - EVERWHEN_SCHEDULE_ZONE=UTC
patches:
  - path: every-pod.yaml
    target:
      kind: Deployment|Job
  - path: every-server.yaml
    target:
      kind: Deployment
      name: ingest|retrieval|graph|consolidation|gateway
  - path: database-access.yaml
    target:
      kind: Deployment
      name: ingest|retrieval|graph|consolidation
labels:
  - pairs:
      app.kubernetes.io/name: everwhen
    includeSelectors: false
    includeTemplates: true
