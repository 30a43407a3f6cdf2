# For an existing PostgreSQL and Temporal. Replace each example.com, and create the Secret: see docs/reference/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: everwhen
resources:
  - ../../base
  - egress.yaml
images:
  - {name: everwhen, newName: registry.example.com/everwhen, newTag: 0.1.0}
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - EVERWHEN_ALLOWED_HOSTS=memory.example.com
      - EVERWHEN_PUBLIC_URL=https://memory.example.com
      - EVERWHEN_TEMPORAL_ADDRESS=temporal.example.com:7233
      - EVERWHEN_TEMPORAL_NAMESPACE=default
patches:
  - target:
      kind: Ingress
    patch: |
      - {op: add, path: /spec/rules/0/host, value: memory.example.com}
      - {op: add, path: /spec/tls, value: [{hosts: [memory.example.com], secretName: everwhen-tls}]}
