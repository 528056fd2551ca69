id: atlas
name: Atlas
description: Releases through imagesets.
label: api.openshift.com/addon-cedar
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==

addonOwner: Atlas Team <atlas@example.com>
quayRepo: quay.io/osd-addons/atlas
testHarness: quay.io/example/atlas-tests
ocmQuotaName: addon-atlas
ocmQuotaCost: 1

installMode: OwnNamespace
targetNamespace: redhat-atlas
namespaces:
  - redhat-atlas
  - atlas-data
namespaceLabels: {}
namespaceAnnotations: {}

operatorName: atlas
defaultChannel: stable
addonImageSetVersion: latest
