apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:12Z"
    generation: 1
    name: pin-restored.stage
    namespace: scoper
    resourceVersion: "1042"
    uid: 15df75f7-b332-4869-a57c-f1fd6c8f2f91
  spec:
    addon: pin-restored
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-restored
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-restored-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-restored
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 0
      total: 0
      unreachable: 0
    commit: 8ab70e7e337a230bf00768fbb14e048f886bffa6
    components:
    - health: Healthy
      name: addon-pin-restored-delete
    - health: Degraded
      message: 'the addon is between owners: new installs and releases wait'
      name: migration
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:15Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:30Z"
      message: ""
      observedGeneration: 1
      reason: Degraded
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:12Z"
      message: ""
      observedGeneration: 1
      reason: Restored
      status: "False"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:15Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Degraded
    history:
    - action: deploy
      commit: 8ab70e7e337a230bf00768fbb14e048f886bffa6
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:15Z"
    - action: 0-preflight
      commit: 8ab70e7e337a230bf00768fbb14e048f886bffa6
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:18Z"
    - action: 1-upsert
      commit: 8ab70e7e337a230bf00768fbb14e048f886bffa6
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:24Z"
    - action: 2-release
      commit: 8ab70e7e337a230bf00768fbb14e048f886bffa6
      phase: Released
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:30Z"
    migration:
      backupDigest: fd9c34c44459057ffb45b764e411aa0f28390346459d09d7a8a21bd0e6435620
      clusters:
      - clusters/pin-restored-1
      mode: Sync
    observedAt: "2026-12-26T11:06:30Z"
    observedGeneration: 1
    phase: Restored
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: 685adbab89838e50f52d23e33918a8218ddb3d10270c4e6eae1d974b18bac649
    schemaVersion: 1
    syncSet:
      contentDigest: 38ac5229cc3be22091668e967bb2f75ead110d22804e23fec692a028b768af28
      generation: 1
      name: addon-pin-restored
      uid: e09c25b1-c5eb-448f-b6c0-f145829239a1
- apiVersion: v1
  data:
    fd9c34c44459057ffb45b764e411aa0f28390346459d09d7a8a21bd0e6435620: eyJhcGlWZXJzaW9uIjoiaGl2ZS5vcGVuc2hpZnQuaW8vdjEiLCJraW5kIjoiU2VsZWN0b3JTeW5jU2V0IiwibWV0YWRhdGEiOnsibmFtZSI6ImFkZG9uLXBpbi1yZXN0b3JlZCJ9LCJzcGVjIjp7ImNsdXN0ZXJEZXBsb3ltZW50U2VsZWN0b3IiOnsibWF0Y2hMYWJlbHMiOnsiYXBpLm9wZW5zaGlmdC5jb20vYWRkb24tcGluLXJlc3RvcmVkIjoidHJ1ZSJ9fSwicmVzb3VyY2VBcHBseU1vZGUiOiJVcHNlcnQiLCJyZXNvdXJjZXMiOlt7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJOYW1lc3BhY2UiLCJtZXRhZGF0YSI6eyJhbm5vdGF0aW9ucyI6eyJvcGVuc2hpZnQuaW8vbm9kZS1zZWxlY3RvciI6IiJ9LCJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6InJlZGhhdC1waW4tcmVzdG9yZWQifX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiQ2F0YWxvZ1NvdXJjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXJlc3RvcmVkLWNhdGFsb2ciLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXJlc3RvcmVkIn0sInNwZWMiOnsiZGlzcGxheU5hbWUiOiJFeGFtcGxlIiwiaW1hZ2UiOiJyZWdpc3RyeS5leGFtcGxlLmNvbS9hZGRvbnMvaW5kZXg6djEiLCJwdWJsaXNoZXIiOiJPU0QgUmVkIEhhdCBBZGRvbnMiLCJzb3VyY2VUeXBlIjoiZ3JwYyJ9fSx7ImFwaVZlcnNpb24iOiJuZXR3b3JraW5nLms4cy5pby92MSIsImtpbmQiOiJOZXR3b3JrUG9saWN5IiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJhZGRvbi1waW4tcmVzdG9yZWQtY2F0YWxvZ3MiLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXJlc3RvcmVkIn0sInNwZWMiOnsiaW5ncmVzcyI6W3sicG9ydHMiOlt7InBvcnQiOjUwMDUxLCJwcm90b2NvbCI6IlRDUCJ9XX1dLCJwb2RTZWxlY3RvciI6eyJtYXRjaEV4cHJlc3Npb25zIjpbeyJrZXkiOiJvbG0uY2F0YWxvZ1NvdXJjZSIsIm9wZXJhdG9yIjoiSW4iLCJ2YWx1ZXMiOlsiYWRkb24tcGluLXJlc3RvcmVkLWNhdGFsb2ciXX1dfSwicG9saWN5VHlwZXMiOlsiSW5ncmVzcyJdfX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTIiLCJraW5kIjoiT3BlcmF0b3JHcm91cCIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoicmVkaGF0LWxheWVyZWQtcHJvZHVjdC1vZyIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tcmVzdG9yZWQifSwic3BlYyI6eyJ0YXJnZXROYW1lc3BhY2VzIjpbInJlZGhhdC1waW4tcmVzdG9yZWQiXX19LHsiYXBpVmVyc2lvbiI6Im9wZXJhdG9ycy5jb3Jlb3MuY29tL3YxYWxwaGExIiwia2luZCI6IlN1YnNjcmlwdGlvbiIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXJlc3RvcmVkIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi1yZXN0b3JlZCJ9LCJzcGVjIjp7ImNoYW5uZWwiOiJzdGFibGUiLCJjb25maWciOnsiZW52IjpbeyJuYW1lIjoiTEVWRUwiLCJ2YWx1ZSI6ImRlYnVnIn1dfSwibmFtZSI6ImV4YW1wbGUiLCJzb3VyY2UiOiJhZGRvbi1waW4tcmVzdG9yZWQtY2F0YWxvZyIsInNvdXJjZU5hbWVzcGFjZSI6InJlZGhhdC1waW4tcmVzdG9yZWQifX0seyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiTmFtZXNwYWNlIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7Im9wZW5zaGlmdC5pby9jbHVzdGVyLW1vbml0b3JpbmciOiJ0cnVlIn0sIm5hbWUiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tcmVzdG9yZWQifX0seyJhcGlWZXJzaW9uIjoibW9uaXRvcmluZy5jb3Jlb3MuY29tL3YxIiwia2luZCI6IlNlcnZpY2VNb25pdG9yIiwibWV0YWRhdGEiOnsibmFtZSI6ImZlZGVyYXRlZC1zbS1waW4tcmVzdG9yZWQiLCJuYW1lc3BhY2UiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tcmVzdG9yZWQifSwic3BlYyI6eyJlbmRwb2ludHMiOlt7ImJlYXJlclRva2VuRmlsZSI6Ii92YXIvcnVuL3NlY3JldHMva3ViZXJuZXRlcy5pby9zZXJ2aWNlYWNjb3VudC90b2tlbiIsImhvbm9yTGFiZWxzIjp0cnVlLCJpbnRlcnZhbCI6IjMwcyIsInBhcmFtcyI6eyJtYXRjaFtdIjpbIkFMRVJUU3thbGVydHN0YXRlPVwiZmlyaW5nXCJ9Iiwie19fbmFtZV9fPVwidXBcIn0iXX0sInBhdGgiOiIvZmVkZXJhdGUiLCJwb3J0IjoiaHR0cHMiLCJzY2hlbWUiOiJodHRwcyIsInRsc0NvbmZpZyI6eyJjYUZpbGUiOiIvZXRjL3Byb21ldGhldXMvY29uZmlnbWFwcy9zZXJ2aW5nLWNlcnRzLWNhLWJ1bmRsZS9zZXJ2aWNlLWNhLmNydCIsInNlcnZlck5hbWUiOiJwcm9tZXRoZXVzLnJlZGhhdC1waW4tcmVzdG9yZWQuc3ZjIn19XSwibmFtZXNwYWNlU2VsZWN0b3IiOnsibWF0Y2hOYW1lcyI6WyJyZWRoYXQtcGluLXJlc3RvcmVkIl19LCJzZWxlY3RvciI6eyJtYXRjaExhYmVscyI6eyJhcHAiOiJwcm9tZXRoZXVzIn19fX1dfX0K
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-26T11:06:28Z"
    name: pin-restored.stage.backup
    namespace: scoper
    resourceVersion: "967"
    uid: 7ea91af3-6745-4845-aa6a-66da3f9f33de
  type: scoper.dev/backup.v1
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:33Z"
    generation: 1
    name: addon-pin-restored
    resourceVersion: "1038"
    uid: e09c25b1-c5eb-448f-b6c0-f145829239a1
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-restored: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        annotations:
          openshift.io/node-selector: ""
        labels:
          team: example
        name: redhat-pin-restored
    - apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata:
        labels:
          team: example
        name: addon-pin-restored-catalog
        namespace: redhat-pin-restored
      spec:
        displayName: Example
        image: registry.example.com/addons/index:v1
        publisher: OSD Red Hat Addons
        sourceType: grpc
    - apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata:
        labels:
          team: example
        name: addon-pin-restored-catalogs
        namespace: redhat-pin-restored
      spec:
        ingress:
        - ports:
          - port: 50051
            protocol: TCP
        podSelector:
          matchExpressions:
          - key: olm.catalogSource
            operator: In
            values:
            - addon-pin-restored-catalog
        policyTypes:
        - Ingress
    - apiVersion: operators.coreos.com/v1alpha2
      kind: OperatorGroup
      metadata:
        labels:
          team: example
        name: redhat-layered-product-og
        namespace: redhat-pin-restored
      spec:
        targetNamespaces:
        - redhat-pin-restored
    - apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata:
        labels:
          team: example
        name: addon-pin-restored
        namespace: redhat-pin-restored
      spec:
        channel: stable
        config:
          env:
          - name: LEVEL
            value: debug
        name: example
        source: addon-pin-restored-catalog
        sourceNamespace: redhat-pin-restored
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          openshift.io/cluster-monitoring: "true"
        name: redhat-monitoring-pin-restored
    - apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata:
        name: federated-sm-pin-restored
        namespace: redhat-monitoring-pin-restored
      spec:
        endpoints:
        - bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
          honorLabels: true
          interval: 30s
          params:
            match[]:
            - ALERTS{alertstate="firing"}
            - '{__name__="up"}'
          path: /federate
          port: https
          scheme: https
          tlsConfig:
            caFile: /etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt
            serverName: prometheus.redhat-pin-restored.svc
        namespaceSelector:
          matchNames:
          - redhat-pin-restored
        selector:
          matchLabels:
            app: prometheus
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:13Z"
    generation: 1
    name: addon-pin-restored-delete
    resourceVersion: "767"
    uid: 686c149a-6d5e-404a-9a5d-c02930ce5224
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-restored-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-restored-delete: "true"
        name: redhat-pin-restored
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-restored-delete: "true"
        name: pin-restored
        namespace: redhat-pin-restored
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:13Z"
    generation: 1
    name: addon-pin-restored
    namespace: pagerduty-operator
    resourceVersion: "771"
    uid: 61d19f11-3db9-45dd-8245-acd937dc6987
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-restored: "true"
    escalationPolicy: ABC
    pagerdutyApiKeySecretRef:
      name: pagerduty-api-key
      namespace: pagerduty-operator
    resolveTimeout: 0
    serviceOrchestration:
      enabled: true
      ruleConfigConfigMapRef:
        name: osd-serviceorchestration
        namespace: pagerduty-operator
    servicePrefix: pin-restored
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-restored
kind: List
