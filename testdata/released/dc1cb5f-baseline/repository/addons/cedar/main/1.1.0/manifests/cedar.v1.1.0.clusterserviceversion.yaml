kind: ClusterServiceVersion
apiVersion: operators.coreos.com/v1alpha1
metadata:
  name: cedar.v1.1.0
  annotations:
    capabilities: Basic Install
    alm-examples: "[]"
spec:
  displayName: Cedar
  description: An operator for the demo.
  provider:
    name: Demo
  version: 1.1.0
  replaces: cedar.v1.0.0
  minKubeVersion: 1.29.0
  installModes:
    - {type: OwnNamespace, supported: true}
    - {type: AllNamespaces, supported: true}
    - {type: SingleNamespace, supported: false}
    - {type: MultiNamespace, supported: false}
  install:
    strategy: deployment
    spec:
      clusterPermissions:
        - serviceAccountName: cedar
          rules:
            - {apiGroups: [""], resources: [secrets], verbs: [get]}
      deployments:
        - name: cedar-operator
          spec:
            selector:
              matchLabels:
                name: cedar-operator
            template:
              metadata:
                labels:
                  name: cedar-operator
              spec:
                containers:
                  - name: operator
                    image: quay.io/example/cedar:v1.1.0
                    resources:
                      limits: {cpu: 200m, memory: 256Mi}
                      requests: {cpu: 20m, memory: 32Mi}
                    readinessProbe:
                      tcpSocket: {port: 8080}
                    startupProbe:
                      tcpSocket: {port: 8080}
