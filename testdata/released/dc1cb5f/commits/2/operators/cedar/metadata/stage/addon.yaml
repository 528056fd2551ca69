id: cedar
name: Cedar
description: An example.
label: api.openshift.com/addon-cedar
enabled: true
icon: bm9uZQ==
addonOwner: Team <team@example.com>
quayRepo: registry.example.com/addons/cedar
testHarness: registry.example.com/tests/harness
ocmQuotaName: addon-cedar
ocmQuotaCost: 1
installMode: OwnNamespace
targetNamespace: acme-cedar
namespaces: [acme-cedar, acme-cedar-logs]
namespaceLabels: {}
namespaceAnnotations: {}
operatorName: cedar
defaultChannel: stable
indexImage: registry.example.com/addons/cedar-index:1.0.0
