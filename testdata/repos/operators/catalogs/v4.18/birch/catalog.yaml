---
defaultChannel: stable-v1
description: An example operator.
name: birch
schema: olm.package
---
entries:
- name: birch.v1.0.0
- name: birch.v1.1.0
  replaces: birch.v1.0.0
name: stable-v1
package: birch
schema: olm.channel
---
image: images.example/birch-bundle:1.0.0
name: birch.v1.0.0
package: birch
properties:
- type: olm.package
  value:
    packageName: birch
    version: 1.0.0
- type: olm.csv.metadata
  value:
    annotations:
      alm-examples: '[]'
    apiServiceDefinitions: {}
    crdDescriptions: {}
    description: An example operator.
    displayName: Birch
    installModes:
    - supported: true
      type: AllNamespaces
    minKubeVersion: 1.25.0
    provider: {}
relatedImages:
- image: images.example/birch-bundle:1.0.0
  name: ""
- image: images.example/birch:v1.0.0
  name: ""
schema: olm.bundle
---
image: images.example/birch-bundle:1.1.0
name: birch.v1.1.0
package: birch
properties:
- type: olm.package
  value:
    packageName: birch
    version: 1.1.0
- type: olm.csv.metadata
  value:
    annotations:
      alm-examples: '[]'
    apiServiceDefinitions: {}
    crdDescriptions: {}
    description: An example operator.
    displayName: Birch
    installModes:
    - supported: true
      type: AllNamespaces
    minKubeVersion: 1.25.0
    provider: {}
relatedImages:
- image: images.example/birch-bundle:1.1.0
  name: ""
- image: images.example/birch:v1.1.0
  name: ""
schema: olm.bundle
