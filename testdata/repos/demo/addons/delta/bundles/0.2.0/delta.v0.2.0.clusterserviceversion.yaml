kind: ClusterServiceVersion
apiVersion: operators.coreos.com/v1alpha1
metadata:
  name: delta.v0.2.0
  annotations:
    capabilities: Basic Install
    alm-examples: "[]"
spec:
  displayName: Delta
  description: An operator for the demo.
  provider:
    name: Demo
  version: 0.2.0
  replaces: delta.v0.1.0
  minKubeVersion: 1.29.0
  installModes:
    - {type: OwnNamespace, supported: true}
    - {type: AllNamespaces, supported: true}
    - {type: SingleNamespace, supported: false}
    - {type: MultiNamespace, supported: false}
  install:
    strategy: deployment
    spec:
      deployments:
        - name: delta-operator
          spec:
            selector:
              matchLabels:
                name: delta-operator
            template:
              metadata:
                labels:
                  name: delta-operator
              spec:
                containers:
                  - name: operator
                    image: quay.io/example/delta:v0.2.0
                    resources:
                      limits: {cpu: 200m, memory: 256Mi}
                      requests: {cpu: 20m, memory: 32Mi}
                    readinessProbe:
                      tcpSocket: {port: 8080}
                    livenessProbe:
                      tcpSocket: {port: 8080}
