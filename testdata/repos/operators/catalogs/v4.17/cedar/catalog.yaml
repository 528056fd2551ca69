---
defaultChannel: fast
name: cedar
schema: olm.package
---
entries:
- name: cedar.v1.0.0
- name: cedar.v1.1.0
  replaces: cedar.v1.0.0
name: fast
package: cedar
schema: olm.channel
---
image: images.example/cedar-bundle:1.0.0
name: cedar.v1.0.0
package: cedar
properties:
- type: olm.package
  value:
    packageName: cedar
    version: 1.0.0
- type: olm.csv.metadata
  value:
    annotations:
      alm-examples: '[]'
    apiServiceDefinitions: {}
    crdDescriptions: {}
    description: An example operator.
    displayName: Cedar
    installModes:
    - supported: true
      type: AllNamespaces
    minKubeVersion: 1.25.0
    provider: {}
relatedImages:
- image: images.example/cedar-bundle:1.0.0
  name: ""
- image: images.example/cedar:v1.0.0
  name: ""
schema: olm.bundle
---
image: images.example/cedar-bundle:1.1.0
name: cedar.v1.1.0
package: cedar
properties:
- type: olm.package
  value:
    packageName: cedar
    version: 1.1.0
- type: olm.csv.metadata
  value:
    annotations:
      alm-examples: '[]'
    apiServiceDefinitions: {}
    crdDescriptions: {}
    description: An example operator.
    displayName: Cedar
    installModes:
    - supported: true
      type: AllNamespaces
    minKubeVersion: 1.25.0
    provider: {}
relatedImages:
- image: images.example/cedar-bundle:1.1.0
  name: ""
- image: images.example/cedar:v1.1.0
  name: ""
schema: olm.bundle
