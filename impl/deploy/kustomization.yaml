apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: weir
resources:
  - k8s/namespace.yaml
  - k8s/weir.yaml
  - k8s/redis.yaml
  - k8s/servicemonitor.yaml # needs the Prometheus Operator
images:
  - name: weir
    newName: registry.example.org/weir
    newTag: 0.1.0
# A generated name holds a hash of the contents, so a changed file restarts the replicas.
configMapGenerator:
  - name: weir-config
    files: [config/app.yaml, config/indexers.yaml]
secretGenerator:
  - name: weir-keys
    files: [config/api-keys.yaml]
