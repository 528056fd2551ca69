catalog_templates:
  - template_name: new.yaml
    channels: [fast]
    replaces: cedar.v1.0.0
