id: dogwood
name: Dogwood
description: An example.
label: api.openshift.com/dogwood
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==
addonOwner: Team <team@example.org>
quayRepo: registry.example.com/other/dogwood
testHarness: registry.example.com/tests/harness
ocmQuotaName: addon-cedar
ocmQuotaCost: 1
installMode: AllNamespaces
targetNamespace: acme-dogwood
namespaces: [acme-dogwood, dogwood-data]
namespaceLabels: {}
namespaceAnnotations: {}
operatorName: dogwood
defaultChannel: nightly
indexImage: registry.example.com/addons/dogwood-index:1.0.0
