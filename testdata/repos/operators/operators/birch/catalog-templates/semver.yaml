schema: olm.semver
generateMajorChannels: true
stable:
  bundles:
    - image: images.example/birch-bundle:1.0.0
    - image: images.example/birch-bundle:1.1.0
