apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:54Z"
    generation: 1
    name: pin-rollingback.stage
    namespace: scoper
    resourceVersion: "1467"
    uid: 833f26c3-9b4c-4497-b225-dad2ca68ba24
  spec:
    addon: pin-rollingback
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-rollingback.operator
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-rollingback-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-rollingback
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 1
      total: 1
      unreachable: 0
    commit: 9c83d5c037f0e6accc2e865f8755b122b0ac6463
    components:
    - health: Healthy
      name: addon-pin-rollingback.operator
    - health: Healthy
      name: addon-pin-rollingback-delete
    - health: Healthy
      name: addon-operator
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:57Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:07:06Z"
      message: ""
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:07:08Z"
      message: ""
      observedGeneration: 1
      reason: RollingBack
      status: "False"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:57Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Healthy
    history:
    - action: deploy
      commit: 9c83d5c037f0e6accc2e865f8755b122b0ac6463
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:57Z"
    - action: 0-preflight
      commit: 9c83d5c037f0e6accc2e865f8755b122b0ac6463
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:07:01Z"
    - action: 1-upsert
      commit: 9c83d5c037f0e6accc2e865f8755b122b0ac6463
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:07:03Z"
    - action: 2-release
      commit: 9c83d5c037f0e6accc2e865f8755b122b0ac6463
      phase: Released
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:07:04Z"
    - action: 3-adopt
      commit: 9c83d5c037f0e6accc2e865f8755b122b0ac6463
      phase: Adopted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:07:05Z"
    - action: 4-verify
      commit: 9c83d5c037f0e6accc2e865f8755b122b0ac6463
      phase: Verified
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:07:06Z"
    - action: finalize
      commit: 9c83d5c037f0e6accc2e865f8755b122b0ac6463
      phase: Finalized
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:07:07Z"
    migration:
      addonsToOrphan:
      - clusters/pin-rollingback-1
      backupDigest: 027e59baa2bd8f2014dfd9da611edf9ab83f7a0691b4c6c8aa559081032ced22
      mode: Sync
    observedAt: "2026-12-26T11:07:07Z"
    observedGeneration: 1
    phase: RollingBack
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: 8fc00125a4eb57c7bd5d8c7f8cdaa56f0648ed00f2110d0ae774f8280627e2bb
    schemaVersion: 1
    syncSet:
      contentDigest: 459b60aa991dc0fd62c8fd9c84171b7ee35db25d9f44567d88cd006abfc9f25e
      generation: 2
      name: addon-pin-rollingback.operator
      uid: ac68daa0-72f8-4319-b9b5-c40e0b985d33
- apiVersion: v1
  data:
    027e59baa2bd8f2014dfd9da611edf9ab83f7a0691b4c6c8aa559081032ced22: eyJhcGlWZXJzaW9uIjoiaGl2ZS5vcGVuc2hpZnQuaW8vdjEiLCJraW5kIjoiU2VsZWN0b3JTeW5jU2V0IiwibWV0YWRhdGEiOnsibmFtZSI6ImFkZG9uLXBpbi1yb2xsaW5nYmFjayJ9LCJzcGVjIjp7ImNsdXN0ZXJEZXBsb3ltZW50U2VsZWN0b3IiOnsibWF0Y2hMYWJlbHMiOnsiYXBpLm9wZW5zaGlmdC5jb20vYWRkb24tcGluLXJvbGxpbmdiYWNrIjoidHJ1ZSJ9fSwicmVzb3VyY2VBcHBseU1vZGUiOiJVcHNlcnQiLCJyZXNvdXJjZXMiOlt7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJOYW1lc3BhY2UiLCJtZXRhZGF0YSI6eyJhbm5vdGF0aW9ucyI6eyJvcGVuc2hpZnQuaW8vbm9kZS1zZWxlY3RvciI6IiJ9LCJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6InJlZGhhdC1waW4tcm9sbGluZ2JhY2sifX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiQ2F0YWxvZ1NvdXJjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXJvbGxpbmdiYWNrLWNhdGFsb2ciLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXJvbGxpbmdiYWNrIn0sInNwZWMiOnsiZGlzcGxheU5hbWUiOiJFeGFtcGxlIiwiaW1hZ2UiOiJyZWdpc3RyeS5leGFtcGxlLmNvbS9hZGRvbnMvaW5kZXg6djEiLCJwdWJsaXNoZXIiOiJPU0QgUmVkIEhhdCBBZGRvbnMiLCJzb3VyY2VUeXBlIjoiZ3JwYyJ9fSx7ImFwaVZlcnNpb24iOiJuZXR3b3JraW5nLms4cy5pby92MSIsImtpbmQiOiJOZXR3b3JrUG9saWN5IiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJhZGRvbi1waW4tcm9sbGluZ2JhY2stY2F0YWxvZ3MiLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXJvbGxpbmdiYWNrIn0sInNwZWMiOnsiaW5ncmVzcyI6W3sicG9ydHMiOlt7InBvcnQiOjUwMDUxLCJwcm90b2NvbCI6IlRDUCJ9XX1dLCJwb2RTZWxlY3RvciI6eyJtYXRjaEV4cHJlc3Npb25zIjpbeyJrZXkiOiJvbG0uY2F0YWxvZ1NvdXJjZSIsIm9wZXJhdG9yIjoiSW4iLCJ2YWx1ZXMiOlsiYWRkb24tcGluLXJvbGxpbmdiYWNrLWNhdGFsb2ciXX1dfSwicG9saWN5VHlwZXMiOlsiSW5ncmVzcyJdfX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTIiLCJraW5kIjoiT3BlcmF0b3JHcm91cCIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoicmVkaGF0LWxheWVyZWQtcHJvZHVjdC1vZyIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tcm9sbGluZ2JhY2sifSwic3BlYyI6eyJ0YXJnZXROYW1lc3BhY2VzIjpbInJlZGhhdC1waW4tcm9sbGluZ2JhY2siXX19LHsiYXBpVmVyc2lvbiI6Im9wZXJhdG9ycy5jb3Jlb3MuY29tL3YxYWxwaGExIiwia2luZCI6IlN1YnNjcmlwdGlvbiIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXJvbGxpbmdiYWNrIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi1yb2xsaW5nYmFjayJ9LCJzcGVjIjp7ImNoYW5uZWwiOiJzdGFibGUiLCJjb25maWciOnsiZW52IjpbeyJuYW1lIjoiTEVWRUwiLCJ2YWx1ZSI6ImRlYnVnIn1dfSwibmFtZSI6ImV4YW1wbGUiLCJzb3VyY2UiOiJhZGRvbi1waW4tcm9sbGluZ2JhY2stY2F0YWxvZyIsInNvdXJjZU5hbWVzcGFjZSI6InJlZGhhdC1waW4tcm9sbGluZ2JhY2sifX0seyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiTmFtZXNwYWNlIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7Im9wZW5zaGlmdC5pby9jbHVzdGVyLW1vbml0b3JpbmciOiJ0cnVlIn0sIm5hbWUiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tcm9sbGluZ2JhY2sifX0seyJhcGlWZXJzaW9uIjoibW9uaXRvcmluZy5jb3Jlb3MuY29tL3YxIiwia2luZCI6IlNlcnZpY2VNb25pdG9yIiwibWV0YWRhdGEiOnsibmFtZSI6ImZlZGVyYXRlZC1zbS1waW4tcm9sbGluZ2JhY2siLCJuYW1lc3BhY2UiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tcm9sbGluZ2JhY2sifSwic3BlYyI6eyJlbmRwb2ludHMiOlt7ImJlYXJlclRva2VuRmlsZSI6Ii92YXIvcnVuL3NlY3JldHMva3ViZXJuZXRlcy5pby9zZXJ2aWNlYWNjb3VudC90b2tlbiIsImhvbm9yTGFiZWxzIjp0cnVlLCJpbnRlcnZhbCI6IjMwcyIsInBhcmFtcyI6eyJtYXRjaFtdIjpbIkFMRVJUU3thbGVydHN0YXRlPVwiZmlyaW5nXCJ9Iiwie19fbmFtZV9fPVwidXBcIn0iXX0sInBhdGgiOiIvZmVkZXJhdGUiLCJwb3J0IjoiaHR0cHMiLCJzY2hlbWUiOiJodHRwcyIsInRsc0NvbmZpZyI6eyJjYUZpbGUiOiIvZXRjL3Byb21ldGhldXMvY29uZmlnbWFwcy9zZXJ2aW5nLWNlcnRzLWNhLWJ1bmRsZS9zZXJ2aWNlLWNhLmNydCIsInNlcnZlck5hbWUiOiJwcm9tZXRoZXVzLnJlZGhhdC1waW4tcm9sbGluZ2JhY2suc3ZjIn19XSwibmFtZXNwYWNlU2VsZWN0b3IiOnsibWF0Y2hOYW1lcyI6WyJyZWRoYXQtcGluLXJvbGxpbmdiYWNrIl19LCJzZWxlY3RvciI6eyJtYXRjaExhYmVscyI6eyJhcHAiOiJwcm9tZXRoZXVzIn19fX1dfX0K
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-26T11:07:04Z"
    name: pin-rollingback.stage.backup
    namespace: scoper
    resourceVersion: "1433"
    uid: e592fd54-d71b-4cce-b065-5adb38038c81
  type: scoper.dev/backup.v1
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    annotations:
      scoper.dev/release: 027e59baa2bd8f2014dfd9da611edf9ab83f7a0691b4c6c8aa559081032ced22
    creationTimestamp: "2026-12-26T11:07:05Z"
    generation: 3
    name: addon-pin-rollingback.operator
    resourceVersion: "1468"
    uid: ac68daa0-72f8-4319-b9b5-c40e0b985d33
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-rollingback: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: addons.managed.openshift.io/v1alpha1
      kind: Addon
      metadata:
        name: pin-rollingback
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
            namespace: redhat-pin-rollingback
            packageName: example
          type: OLMOwnNamespace
        monitoring:
          federation:
            matchLabels:
              app: prometheus
            matchNames:
            - up
            namespace: redhat-pin-rollingback
            portName: https
        namespaces:
        - annotations:
            openshift.io/node-selector: ""
          labels:
            team: example
          name: redhat-pin-rollingback
        pause: true
        resourceAdoptionStrategy: AdoptAll
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:55Z"
    generation: 1
    name: addon-pin-rollingback-delete
    resourceVersion: "1353"
    uid: 9d32e937-5760-4929-881d-ef9a83a4c83f
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-rollingback-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-rollingback-delete: "true"
        name: redhat-pin-rollingback
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-rollingback-delete: "true"
        name: pin-rollingback
        namespace: redhat-pin-rollingback
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:55Z"
    generation: 1
    name: addon-pin-rollingback
    namespace: pagerduty-operator
    resourceVersion: "1356"
    uid: 15e5f9c5-5f76-4de1-b0c4-b671aff7d149
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-rollingback: "true"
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
    servicePrefix: pin-rollingback
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-rollingback
kind: List
