id: ember
name: Ember
description: Stands alone.
label: api.openshift.com/addon-ember
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==

addonOwner: Ember Team <ember@example.com>
quayRepo: quay.io/osd-addons/ember
testHarness: quay.io/example/ember-tests
ocmQuotaName: addon-ember
ocmQuotaCost: 1

installMode: Everywhere
targetNamespace: redhat-ember
namespaces:
  - redhat-ember
namespaceLabels: {}
namespaceAnnotations: {}

operatorName: ember
defaultChannel: stable
indexImage: quay.io/osd-addons/ember-index@sha256:7ddf5257e6abfbf7f7a5c03eba64d3983c649991bcdcff540e205cbd9abfebbc
