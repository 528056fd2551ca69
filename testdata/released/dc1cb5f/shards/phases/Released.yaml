apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:39Z"
    generation: 1
    name: pin-released.stage
    namespace: scoper
    resourceVersion: "1403"
    uid: 6d015d1f-b1b9-4296-a332-585500b1ef8e
  spec:
    addon: pin-released
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-released-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-released
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 0
      total: 0
      unreachable: 0
    commit: 1ada96d5a8f3f651e3d378dfb175a682c05d1d57
    components:
    - health: Healthy
      name: addon-pin-released-delete
    - health: Degraded
      message: 'the addon is between owners: new installs and releases wait'
      name: migration
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:41Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:57Z"
      message: ""
      observedGeneration: 1
      reason: Degraded
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:39Z"
      message: ""
      observedGeneration: 1
      reason: Released
      status: "False"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:07:00Z"
      message: 'deploy: MigrationUnderWay: the phase is Released, so this release
        stays pending; run this job again after 3-adopt or the rollback'
      observedGeneration: 1
      reason: MigrationUnderWay
      status: "True"
      type: Blocked
    health: Degraded
    history:
    - action: deploy
      commit: 1ada96d5a8f3f651e3d378dfb175a682c05d1d57
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:41Z"
    - action: 0-preflight
      commit: 1ada96d5a8f3f651e3d378dfb175a682c05d1d57
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:45Z"
    - action: 1-upsert
      commit: 1ada96d5a8f3f651e3d378dfb175a682c05d1d57
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:52Z"
    - action: 2-release
      commit: 1ada96d5a8f3f651e3d378dfb175a682c05d1d57
      phase: Released
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:57Z"
    - action: deploy
      commit: 7a4e9100100e3635d5f26412d2d615b0cd8439d6
      phase: Released
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/2
      result: MigrationUnderWay
      time: "2026-12-26T11:07:00Z"
    migration:
      backupDigest: 52e4f7069f25ace6a80f03b377d5952e7d369b52d27d4da5f3c88d5f8415dcc1
      clusters:
      - clusters/pin-released-1
      leftBehind:
      - clusters/pin-released-3
      mode: Sync
    observedAt: "2026-12-26T11:06:57Z"
    observedGeneration: 1
    pendingCommit: 7a4e9100100e3635d5f26412d2d615b0cd8439d6
    phase: Released
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: 7f2819510914c4e6111ecb16142cf3a62b927c76553c94cdceae48c60c3b423e
    schemaVersion: 1
- apiVersion: v1
  data:
    52e4f7069f25ace6a80f03b377d5952e7d369b52d27d4da5f3c88d5f8415dcc1: eyJhcGlWZXJzaW9uIjoiaGl2ZS5vcGVuc2hpZnQuaW8vdjEiLCJraW5kIjoiU2VsZWN0b3JTeW5jU2V0IiwibWV0YWRhdGEiOnsibmFtZSI6ImFkZG9uLXBpbi1yZWxlYXNlZCJ9LCJzcGVjIjp7ImNsdXN0ZXJEZXBsb3ltZW50U2VsZWN0b3IiOnsibWF0Y2hMYWJlbHMiOnsiYXBpLm9wZW5zaGlmdC5jb20vYWRkb24tcGluLXJlbGVhc2VkIjoidHJ1ZSJ9fSwicmVzb3VyY2VBcHBseU1vZGUiOiJVcHNlcnQiLCJyZXNvdXJjZXMiOlt7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJOYW1lc3BhY2UiLCJtZXRhZGF0YSI6eyJhbm5vdGF0aW9ucyI6eyJvcGVuc2hpZnQuaW8vbm9kZS1zZWxlY3RvciI6IiJ9LCJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6InJlZGhhdC1waW4tcmVsZWFzZWQifX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiQ2F0YWxvZ1NvdXJjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXJlbGVhc2VkLWNhdGFsb2ciLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXJlbGVhc2VkIn0sInNwZWMiOnsiZGlzcGxheU5hbWUiOiJFeGFtcGxlIiwiaW1hZ2UiOiJyZWdpc3RyeS5leGFtcGxlLmNvbS9hZGRvbnMvaW5kZXg6djEiLCJwdWJsaXNoZXIiOiJPU0QgUmVkIEhhdCBBZGRvbnMiLCJzb3VyY2VUeXBlIjoiZ3JwYyJ9fSx7ImFwaVZlcnNpb24iOiJuZXR3b3JraW5nLms4cy5pby92MSIsImtpbmQiOiJOZXR3b3JrUG9saWN5IiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJhZGRvbi1waW4tcmVsZWFzZWQtY2F0YWxvZ3MiLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXJlbGVhc2VkIn0sInNwZWMiOnsiaW5ncmVzcyI6W3sicG9ydHMiOlt7InBvcnQiOjUwMDUxLCJwcm90b2NvbCI6IlRDUCJ9XX1dLCJwb2RTZWxlY3RvciI6eyJtYXRjaEV4cHJlc3Npb25zIjpbeyJrZXkiOiJvbG0uY2F0YWxvZ1NvdXJjZSIsIm9wZXJhdG9yIjoiSW4iLCJ2YWx1ZXMiOlsiYWRkb24tcGluLXJlbGVhc2VkLWNhdGFsb2ciXX1dfSwicG9saWN5VHlwZXMiOlsiSW5ncmVzcyJdfX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTIiLCJraW5kIjoiT3BlcmF0b3JHcm91cCIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoicmVkaGF0LWxheWVyZWQtcHJvZHVjdC1vZyIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tcmVsZWFzZWQifSwic3BlYyI6eyJ0YXJnZXROYW1lc3BhY2VzIjpbInJlZGhhdC1waW4tcmVsZWFzZWQiXX19LHsiYXBpVmVyc2lvbiI6Im9wZXJhdG9ycy5jb3Jlb3MuY29tL3YxYWxwaGExIiwia2luZCI6IlN1YnNjcmlwdGlvbiIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXJlbGVhc2VkIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi1yZWxlYXNlZCJ9LCJzcGVjIjp7ImNoYW5uZWwiOiJzdGFibGUiLCJjb25maWciOnsiZW52IjpbeyJuYW1lIjoiTEVWRUwiLCJ2YWx1ZSI6ImRlYnVnIn1dfSwibmFtZSI6ImV4YW1wbGUiLCJzb3VyY2UiOiJhZGRvbi1waW4tcmVsZWFzZWQtY2F0YWxvZyIsInNvdXJjZU5hbWVzcGFjZSI6InJlZGhhdC1waW4tcmVsZWFzZWQifX0seyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiTmFtZXNwYWNlIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7Im9wZW5zaGlmdC5pby9jbHVzdGVyLW1vbml0b3JpbmciOiJ0cnVlIn0sIm5hbWUiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tcmVsZWFzZWQifX0seyJhcGlWZXJzaW9uIjoibW9uaXRvcmluZy5jb3Jlb3MuY29tL3YxIiwia2luZCI6IlNlcnZpY2VNb25pdG9yIiwibWV0YWRhdGEiOnsibmFtZSI6ImZlZGVyYXRlZC1zbS1waW4tcmVsZWFzZWQiLCJuYW1lc3BhY2UiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tcmVsZWFzZWQifSwic3BlYyI6eyJlbmRwb2ludHMiOlt7ImJlYXJlclRva2VuRmlsZSI6Ii92YXIvcnVuL3NlY3JldHMva3ViZXJuZXRlcy5pby9zZXJ2aWNlYWNjb3VudC90b2tlbiIsImhvbm9yTGFiZWxzIjp0cnVlLCJpbnRlcnZhbCI6IjMwcyIsInBhcmFtcyI6eyJtYXRjaFtdIjpbIkFMRVJUU3thbGVydHN0YXRlPVwiZmlyaW5nXCJ9Iiwie19fbmFtZV9fPVwidXBcIn0iXX0sInBhdGgiOiIvZmVkZXJhdGUiLCJwb3J0IjoiaHR0cHMiLCJzY2hlbWUiOiJodHRwcyIsInRsc0NvbmZpZyI6eyJjYUZpbGUiOiIvZXRjL3Byb21ldGhldXMvY29uZmlnbWFwcy9zZXJ2aW5nLWNlcnRzLWNhLWJ1bmRsZS9zZXJ2aWNlLWNhLmNydCIsInNlcnZlck5hbWUiOiJwcm9tZXRoZXVzLnJlZGhhdC1waW4tcmVsZWFzZWQuc3ZjIn19XSwibmFtZXNwYWNlU2VsZWN0b3IiOnsibWF0Y2hOYW1lcyI6WyJyZWRoYXQtcGluLXJlbGVhc2VkIl19LCJzZWxlY3RvciI6eyJtYXRjaExhYmVscyI6eyJhcHAiOiJwcm9tZXRoZXVzIn19fX1dfX0K
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-26T11:06:56Z"
    name: pin-released.stage.backup
    namespace: scoper
    resourceVersion: "1364"
    uid: 68f13186-6903-42f2-90de-4aeebbc4ff18
  type: scoper.dev/backup.v1
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:40Z"
    generation: 1
    name: addon-pin-released-delete
    resourceVersion: "1142"
    uid: a5e8d15f-9146-413b-8cd9-0eaa96f3769e
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-released-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-released-delete: "true"
        name: redhat-pin-released
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-released-delete: "true"
        name: pin-released
        namespace: redhat-pin-released
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:40Z"
    generation: 1
    name: addon-pin-released
    namespace: pagerduty-operator
    resourceVersion: "1143"
    uid: ac1c8520-beb6-45bd-90a4-2e851e0996e1
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-released: "true"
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
    servicePrefix: pin-released
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-released
kind: List
