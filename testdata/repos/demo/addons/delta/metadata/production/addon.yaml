id: delta
name: Delta
description: Still has flat bundles.
label: api.openshift.com/addon-delta
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==

addonOwner: Delta Team <delta@example.com>
quayRepo: quay.io/osd-addons/delta
testHarness: quay.io/example/delta-tests
ocmQuotaName: addon-delta
ocmQuotaCost: 1

installMode: OwnNamespace
targetNamespace: redhat-delta
namespaces:
  - redhat-delta
namespaceLabels: {}
namespaceAnnotations: {}

operatorName: delta
defaultChannel: stable
channels:
  - name: stable
    currentCSV: delta.v0.2.0
