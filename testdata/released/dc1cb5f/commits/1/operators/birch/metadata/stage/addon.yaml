id: birch
name: Birch
description: An example.
label: api.openshift.com/addon-birch
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==
addonOwner: Team <team@example.com>
quayRepo: registry.example.com/addons/birch
testHarness: registry.example.com/tests/harness
ocmQuotaName: addon-birch
ocmQuotaCost: 1
installMode: OwnNamespace
targetNamespace: acme-birch
namespaces: [acme-birch]
namespaceLabels: {}
namespaceAnnotations: {}
operatorName: birch
defaultChannel: stable
indexImage: registry.example.com/addons/birch-index:1.1.0
additionalCatalogSources: [{name: extra, image: "registry.example.com/addons/extra-index:1"}]
