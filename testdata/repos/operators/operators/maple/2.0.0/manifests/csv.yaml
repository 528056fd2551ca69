apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: maple.v2.0.0
  annotations:
    alm-examples: "[]"
spec:
  version: 2.0.0
  replaces: maple.v1.1.0
  displayName: Maple
  description: An example operator.
  minKubeVersion: 1.25.0
  installModes:
    - {type: AllNamespaces, supported: true}
  install:
    strategy: deployment
    spec:
      deployments:
        - name: maple
          spec:
            selector:
              matchLabels: {app: maple}
            template:
              metadata:
                labels: {app: maple}
              spec:
                containers:
                  - name: operator
                    image: images.example/maple:v2.0.0
