id: beacon
name: Beacon
label: api.openshift.com/addon-beacon
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==

addonOwner: Beacon Team <beacon@example.com>
quayRepo: quay.io/osd-addons/beacon
testHarness: quay.io/example/beacon-tests
ocmQuotaName: addon-beacon
ocmQuotaCost: 1

installMode: OwnNamespace
targetNamespace: redhat-beacon
namespaces:
  - redhat-beacon
namespaceLabels: {}
namespaceAnnotations: {}

operatorName: beacon
defaultChannel: stable
indexImage: quay.io/osd-addons/beacon-index@sha256:826b7e2ebd4961974ac6233071b5e2500ac50d898c6956ae62d74bbcb4196f59
