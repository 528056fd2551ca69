fbc:
  enabled: true
  catalog_mapping:
    - template_name: semver.yaml
      type: olm.semver
      catalog_names: [v4.18]
