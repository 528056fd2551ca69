id: cedar-edge
name: Cedar Edge
description: Shares cedar's operator.
label: api.openshift.com/addon-cedar-edge
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==

addonOwner: Cedar Edge Team <cedar-edge@example.com>
quayRepo: quay.io/osd-addons/cedar-edge
testHarness: quay.io/example/cedar-edge-tests
ocmQuotaName: addon-cedar-edge
ocmQuotaCost: 1

installMode: OwnNamespace
targetNamespace: redhat-cedar-edge
namespaces:
  - redhat-cedar-edge
namespaceLabels: {}
namespaceAnnotations: {}

operatorName: cedar
defaultChannel: stable
indexImage: quay.io/osd-addons/cedar-index@sha256:5a2ddf360f9fa28426a0d09ab96e089d1fa489445278a141cf1a8c51d7b7844d
