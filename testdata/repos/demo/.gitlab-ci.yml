include:
  - local: ci/scoper.yml
    inputs:
      image: registry.example.com/tools/scoper:1.0.0
