id: elm
name: Elm
description: An example.
label: api.openshift.com/addon-elm
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==
addonOwner: Team <team@example.com>
quayRepo: registry.example.com/addons/elm
testHarness: registry.example.com/tests/harness
ocmQuotaName: addon-elm
ocmQuotaCost: 1
installMode: OwnNamespace
targetNamespace: acme-elm
namespaces: [acme-elm]
namespaceLabels: {}
namespaceAnnotations: {}
operatorName: elm
defaultChannel: stable
indexImage: registry.example.com/addons/elm-index:1.0.0
