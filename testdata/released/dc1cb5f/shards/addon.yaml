id: ADDON
name: Example
description: An example.
label: api.openshift.com/addon-ADDON
enabled: true
icon: iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR42mOQS9sCRAwQCgAf1gThrHUL5QAAAABJRU5ErkJggg==
addonOwner: Team <team@example.com>
quayRepo: registry.example.com/addons/ADDON
testHarness: registry.example.com/tests/harness
ocmQuotaName: addon-ADDON
ocmQuotaCost: 1
installMode: OwnNamespace
targetNamespace: redhat-ADDON
namespaces: [redhat-ADDON]
namespaceLabels: {}
namespaceAnnotations: {}
operatorName: example
defaultChannel: stable
indexImage: registry.example.com/addons/index:v1
commonLabels: {team: example}
config: {env: [{name: LEVEL, value: debug}]}
metricsFederation: {portName: https, namespace: redhat-ADDON, matchNames: [up], matchLabels: {app: prometheus}}
pagerduty: {escalationPolicy: ABC, acknowledgeTimeout: 0, resolveTimeout: 0, secretName: pagerduty, secretNamespace: redhat-ADDON}
