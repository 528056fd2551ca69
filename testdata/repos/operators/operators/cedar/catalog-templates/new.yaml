schema: olm.template.basic
entries:
  - schema: olm.package
    name: cedar
    defaultChannel: fast
  - schema: olm.channel
    package: cedar
    name: fast
    entries:
      - name: cedar.v1.0.0
      - name: cedar.v1.1.0
        replaces: cedar.v1.0.0
  - schema: olm.bundle
    image: images.example/cedar-bundle:1.0.0
  - schema: olm.bundle
    image: images.example/cedar-bundle:1.1.0
