fbc:
  enabled: true
  catalog_mapping:
    - template_name: old.yaml
      type: olm.template.basic
      catalog_names: [v4.16]
    - template_name: new.yaml
      type: olm.template.basic
      catalog_names: [v4.17, v4.18]
