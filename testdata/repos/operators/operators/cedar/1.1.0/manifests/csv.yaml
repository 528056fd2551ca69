apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: cedar.v1.1.0
  annotations:
    alm-examples: "[]"
spec:
  version: 1.1.0
  displayName: Cedar
  description: An example operator.
  minKubeVersion: 1.25.0
  installModes:
    - {type: AllNamespaces, supported: true}
  install:
    strategy: deployment
    spec:
      deployments:
        - name: cedar
          spec:
            selector:
              matchLabels: {app: cedar}
            template:
              metadata:
                labels: {app: cedar}
              spec:
                containers:
                  - name: operator
                    image: images.example/cedar:v1.1.0
