apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:12Z"
    generation: 2
    name: pin-verified.stage
    namespace: scoper
    resourceVersion: "1119"
    uid: 83594b2c-f29d-4f13-a699-44173ea70ae8
  spec:
    addon: pin-verified
    environment: stage
    paused: true
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-verified.operator
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-verified-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-verified
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 1
      total: 1
      unreachable: 0
    commit: 108aab451f78b1b2c609fa7ef40afffddc8927bb
    components:
    - health: Healthy
      name: addon-pin-verified.operator
    - health: Healthy
      name: addon-pin-verified-delete
    - health: Healthy
      name: addon-operator
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:16Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:38Z"
      message: ""
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:37Z"
      message: ""
      observedGeneration: 1
      reason: Verified
      status: "True"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:16Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Healthy
    history:
    - action: deploy
      commit: 108aab451f78b1b2c609fa7ef40afffddc8927bb
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:16Z"
    - action: 0-preflight
      commit: 108aab451f78b1b2c609fa7ef40afffddc8927bb
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:19Z"
    - action: 1-upsert
      commit: 108aab451f78b1b2c609fa7ef40afffddc8927bb
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:24Z"
    - action: 2-release
      commit: 108aab451f78b1b2c609fa7ef40afffddc8927bb
      phase: Released
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:31Z"
    - action: 3-adopt
      commit: 108aab451f78b1b2c609fa7ef40afffddc8927bb
      phase: Adopted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:35Z"
    - action: 4-verify
      commit: 108aab451f78b1b2c609fa7ef40afffddc8927bb
      phase: Verified
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:38Z"
    migration:
      backupDigest: c1bc238b63302a78d90f788196365a05ce8bd207a94beb320d5bc8beb34feef6
      clusters:
      - clusters/pin-verified-1
      mode: Sync
    observedAt: "2026-12-26T11:06:38Z"
    observedGeneration: 1
    phase: Verified
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: 0b26feb3f21b2d2755b2d7c62e95432e07ad03f5c4aa7c98e3c37abef85e2dd5
    schemaVersion: 1
    syncSet:
      contentDigest: 1e3980f5e8e9a03e405e5434b628b6fd0393e9d28d18b654734286761fc26b36
      generation: 1
      name: addon-pin-verified.operator
      uid: f6b696f5-e10d-4e2f-96b8-a09911c54560
- apiVersion: v1
  data:
    c1bc238b63302a78d90f788196365a05ce8bd207a94beb320d5bc8beb34feef6: eyJhcGlWZXJzaW9uIjoiaGl2ZS5vcGVuc2hpZnQuaW8vdjEiLCJraW5kIjoiU2VsZWN0b3JTeW5jU2V0IiwibWV0YWRhdGEiOnsibmFtZSI6ImFkZG9uLXBpbi12ZXJpZmllZCJ9LCJzcGVjIjp7ImNsdXN0ZXJEZXBsb3ltZW50U2VsZWN0b3IiOnsibWF0Y2hMYWJlbHMiOnsiYXBpLm9wZW5zaGlmdC5jb20vYWRkb24tcGluLXZlcmlmaWVkIjoidHJ1ZSJ9fSwicmVzb3VyY2VBcHBseU1vZGUiOiJVcHNlcnQiLCJyZXNvdXJjZXMiOlt7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJOYW1lc3BhY2UiLCJtZXRhZGF0YSI6eyJhbm5vdGF0aW9ucyI6eyJvcGVuc2hpZnQuaW8vbm9kZS1zZWxlY3RvciI6IiJ9LCJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6InJlZGhhdC1waW4tdmVyaWZpZWQifX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiQ2F0YWxvZ1NvdXJjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXZlcmlmaWVkLWNhdGFsb2ciLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXZlcmlmaWVkIn0sInNwZWMiOnsiZGlzcGxheU5hbWUiOiJFeGFtcGxlIiwiaW1hZ2UiOiJyZWdpc3RyeS5leGFtcGxlLmNvbS9hZGRvbnMvaW5kZXg6djEiLCJwdWJsaXNoZXIiOiJPU0QgUmVkIEhhdCBBZGRvbnMiLCJzb3VyY2VUeXBlIjoiZ3JwYyJ9fSx7ImFwaVZlcnNpb24iOiJuZXR3b3JraW5nLms4cy5pby92MSIsImtpbmQiOiJOZXR3b3JrUG9saWN5IiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJhZGRvbi1waW4tdmVyaWZpZWQtY2F0YWxvZ3MiLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXZlcmlmaWVkIn0sInNwZWMiOnsiaW5ncmVzcyI6W3sicG9ydHMiOlt7InBvcnQiOjUwMDUxLCJwcm90b2NvbCI6IlRDUCJ9XX1dLCJwb2RTZWxlY3RvciI6eyJtYXRjaEV4cHJlc3Npb25zIjpbeyJrZXkiOiJvbG0uY2F0YWxvZ1NvdXJjZSIsIm9wZXJhdG9yIjoiSW4iLCJ2YWx1ZXMiOlsiYWRkb24tcGluLXZlcmlmaWVkLWNhdGFsb2ciXX1dfSwicG9saWN5VHlwZXMiOlsiSW5ncmVzcyJdfX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTIiLCJraW5kIjoiT3BlcmF0b3JHcm91cCIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoicmVkaGF0LWxheWVyZWQtcHJvZHVjdC1vZyIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tdmVyaWZpZWQifSwic3BlYyI6eyJ0YXJnZXROYW1lc3BhY2VzIjpbInJlZGhhdC1waW4tdmVyaWZpZWQiXX19LHsiYXBpVmVyc2lvbiI6Im9wZXJhdG9ycy5jb3Jlb3MuY29tL3YxYWxwaGExIiwia2luZCI6IlN1YnNjcmlwdGlvbiIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXZlcmlmaWVkIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi12ZXJpZmllZCJ9LCJzcGVjIjp7ImNoYW5uZWwiOiJzdGFibGUiLCJjb25maWciOnsiZW52IjpbeyJuYW1lIjoiTEVWRUwiLCJ2YWx1ZSI6ImRlYnVnIn1dfSwibmFtZSI6ImV4YW1wbGUiLCJzb3VyY2UiOiJhZGRvbi1waW4tdmVyaWZpZWQtY2F0YWxvZyIsInNvdXJjZU5hbWVzcGFjZSI6InJlZGhhdC1waW4tdmVyaWZpZWQifX0seyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiTmFtZXNwYWNlIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7Im9wZW5zaGlmdC5pby9jbHVzdGVyLW1vbml0b3JpbmciOiJ0cnVlIn0sIm5hbWUiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tdmVyaWZpZWQifX0seyJhcGlWZXJzaW9uIjoibW9uaXRvcmluZy5jb3Jlb3MuY29tL3YxIiwia2luZCI6IlNlcnZpY2VNb25pdG9yIiwibWV0YWRhdGEiOnsibmFtZSI6ImZlZGVyYXRlZC1zbS1waW4tdmVyaWZpZWQiLCJuYW1lc3BhY2UiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tdmVyaWZpZWQifSwic3BlYyI6eyJlbmRwb2ludHMiOlt7ImJlYXJlclRva2VuRmlsZSI6Ii92YXIvcnVuL3NlY3JldHMva3ViZXJuZXRlcy5pby9zZXJ2aWNlYWNjb3VudC90b2tlbiIsImhvbm9yTGFiZWxzIjp0cnVlLCJpbnRlcnZhbCI6IjMwcyIsInBhcmFtcyI6eyJtYXRjaFtdIjpbIkFMRVJUU3thbGVydHN0YXRlPVwiZmlyaW5nXCJ9Iiwie19fbmFtZV9fPVwidXBcIn0iXX0sInBhdGgiOiIvZmVkZXJhdGUiLCJwb3J0IjoiaHR0cHMiLCJzY2hlbWUiOiJodHRwcyIsInRsc0NvbmZpZyI6eyJjYUZpbGUiOiIvZXRjL3Byb21ldGhldXMvY29uZmlnbWFwcy9zZXJ2aW5nLWNlcnRzLWNhLWJ1bmRsZS9zZXJ2aWNlLWNhLmNydCIsInNlcnZlck5hbWUiOiJwcm9tZXRoZXVzLnJlZGhhdC1waW4tdmVyaWZpZWQuc3ZjIn19XSwibmFtZXNwYWNlU2VsZWN0b3IiOnsibWF0Y2hOYW1lcyI6WyJyZWRoYXQtcGluLXZlcmlmaWVkIl19LCJzZWxlY3RvciI6eyJtYXRjaExhYmVscyI6eyJhcHAiOiJwcm9tZXRoZXVzIn19fX1dfX0K
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-26T11:06:29Z"
    name: pin-verified.stage.backup
    namespace: scoper
    resourceVersion: "970"
    uid: 72f1644a-4f7b-405f-ba42-b19599e83d63
  type: scoper.dev/backup.v1
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    annotations:
      scoper.dev/release: c1bc238b63302a78d90f788196365a05ce8bd207a94beb320d5bc8beb34feef6
    creationTimestamp: "2026-12-26T11:06:33Z"
    generation: 1
    name: addon-pin-verified.operator
    resourceVersion: "1037"
    uid: f6b696f5-e10d-4e2f-96b8-a09911c54560
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-verified: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: addons.managed.openshift.io/v1alpha1
      kind: Addon
      metadata:
        name: pin-verified
      spec:
        commonLabels:
          team: example
        displayName: Example
        install:
          olmOwnNamespace:
            catalogSourceImage: registry.example.com/addons/index:v1
            channel: stable
            config:
              env:
              - name: LEVEL
                value: debug
            namespace: redhat-pin-verified
            packageName: example
          type: OLMOwnNamespace
        monitoring:
          federation:
            matchLabels:
              app: prometheus
            matchNames:
            - up
            namespace: redhat-pin-verified
            portName: https
        namespaces:
        - annotations:
            openshift.io/node-selector: ""
          labels:
            team: example
          name: redhat-pin-verified
        resourceAdoptionStrategy: AdoptAll
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:13Z"
    generation: 1
    name: addon-pin-verified-delete
    resourceVersion: "781"
    uid: 1dd8d50d-4c15-45d4-ab28-57d279392b03
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-verified-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-verified-delete: "true"
        name: redhat-pin-verified
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-verified-delete: "true"
        name: pin-verified
        namespace: redhat-pin-verified
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:13Z"
    generation: 1
    name: addon-pin-verified
    namespace: pagerduty-operator
    resourceVersion: "790"
    uid: 8520e54f-9f64-4e10-b985-098998e5a919
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-verified: "true"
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
    servicePrefix: pin-verified
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-verified
kind: List
