id: cedar
name: Cedar
description: Keeps its bundles in this repository.
label: api.openshift.com/addon-cedar
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==

addonOwner: Cedar Team <cedar@example.com>
quayRepo: quay.io/osd-addons/cedar
testHarness: quay.io/example/cedar-tests
ocmQuotaName: addon-cedar
ocmQuotaCost: 1

installMode: OwnNamespace
targetNamespace: redhat-cedar
namespaces:
  - redhat-cedar
namespaceLabels: {}
namespaceAnnotations: {}

operatorName: cedar
defaultChannel: stable
indexImage: quay.io/osd-addons/cedar-index@sha256:5a2ddf360f9fa28426a0d09ab96e089d1fa489445278a141cf1a8c51d7b7844d
