addons:
  - name: cedar
    environments: [stage]
  - name: cedar-edge
    environments: [stage]
