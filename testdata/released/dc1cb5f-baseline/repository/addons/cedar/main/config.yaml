addons:
  - name: cedar
    environments: [stage]
