addons:
  - {name: alder, environments: [stage]}
