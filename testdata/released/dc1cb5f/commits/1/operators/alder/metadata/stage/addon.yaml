id: alder
name: Alder
description: An example.
label: api.openshift.com/addon-alder
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==
addonOwner: Team <team@example.com>
quayRepo: registry.example.com/addons/alder
testHarness: registry.example.com/tests/harness
ocmQuotaName: addon-alder
ocmQuotaCost: 1
installMode: OwnNamespace
targetNamespace: acme-alder
namespaces: [acme-alder]
namespaceLabels: {}
namespaceAnnotations: {}
operatorName: alder
defaultChannel: stable
indexImage: registry.example.com/addons/alder-index:1.0.0
