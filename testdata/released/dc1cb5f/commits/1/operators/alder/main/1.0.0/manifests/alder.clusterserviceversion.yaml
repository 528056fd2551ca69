kind: ClusterServiceVersion
apiVersion: operators.coreos.com/v1alpha1
metadata:
  name: alder.v1.0.0
  annotations:
    capabilities: Basic Install
    alm-examples: "[]"
spec:
  displayName: Alder
  description: An example.
  provider:
    name: Acme
  version: 1.0.0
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
        - name: alder-operator
          spec:
            selector:
              matchLabels:
                name: alder-operator
            template:
              metadata:
                labels:
                  name: alder-operator
              spec:
                containers:
                  - name: operator
                    image: registry.example.com/operators/alder:v1.0.0
                    resources:
                      limits: {cpu: 200m, memory: 256Mi}
                      requests: {cpu: 20m, memory: 32Mi}
                    readinessProbe:
                      tcpSocket: {port: 8080}
                    livenessProbe:
                      tcpSocket: {port: 8080}
