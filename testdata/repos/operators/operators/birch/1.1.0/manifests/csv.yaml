apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: birch.v1.1.0
  annotations:
    alm-examples: "[]"
spec:
  version: 1.1.0
  displayName: Birch
  description: An example operator.
  minKubeVersion: 1.25.0
  installModes:
    - {type: AllNamespaces, supported: true}
  install:
    strategy: deployment
    spec:
      deployments:
        - name: birch
          spec:
            selector:
              matchLabels: {app: birch}
            template:
              metadata:
                labels: {app: birch}
              spec:
                containers:
                  - name: operator
                    image: images.example/birch:v1.1.0
