# One replica of each, with a PostgreSQL and a Temporal of its own. No TLS and no backups. See docs/reference/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: everwhen
resources:
  - ../../base
  - postgres.yaml
  - temporal.yaml
  - network-policies.yaml
images:
  - {name: everwhen, newTag: trial}
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - EVERWHEN_ALLOWED_HOSTS=everwhen.localhost
      - EVERWHEN_TEMPORAL_ADDRESS=temporal:7233
replicas:
  - {name: worker, count: 1}
patches:
  - target:
      kind: Ingress
    patch: |
      - {op: add, path: /spec/rules/0/host, value: everwhen.localhost}
  - target:
      kind: HorizontalPodAutoscaler
    patch: |
      - {op: replace, path: /spec/minReplicas, value: 1}
      - {op: replace, path: /spec/maxReplicas, value: 1}
  - target:
      kind: Deployment
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests, value: {cpu: 100m, memory: 256Mi}}
