apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:29Z"
    generation: 1
    name: pin-adopting.stage
    namespace: scoper
    resourceVersion: "1252"
    uid: 41363324-b1dc-4a5d-9ff5-81d1c9628423
  spec:
    addon: pin-adopting
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-adopting-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-adopting
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 0
      total: 0
      unreachable: 0
    commit: e0d1d3105e504c5a21f4a45aee57865b0a74318c
    components:
    - health: Healthy
      name: addon-pin-adopting-delete
    - health: Degraded
      message: 'the addon is between owners: new installs and releases wait'
      name: migration
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:32Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:44Z"
      message: ""
      observedGeneration: 1
      reason: Degraded
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:29Z"
      message: ""
      observedGeneration: 1
      reason: Adopting
      status: "False"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:32Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Degraded
    history:
    - action: deploy
      commit: e0d1d3105e504c5a21f4a45aee57865b0a74318c
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:32Z"
    - action: 0-preflight
      commit: e0d1d3105e504c5a21f4a45aee57865b0a74318c
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:34Z"
    - action: 1-upsert
      commit: e0d1d3105e504c5a21f4a45aee57865b0a74318c
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:39Z"
    - action: 2-release
      commit: e0d1d3105e504c5a21f4a45aee57865b0a74318c
      phase: Released
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:44Z"
    migration:
      backupDigest: a0e86649910f1c8ac37188694c136cbabadd0553c9cad113ac772e99b75bcb5b
      clusters:
      - clusters/pin-adopting-1
      mode: Sync
    observedAt: "2026-12-26T11:06:44Z"
    observedGeneration: 1
    phase: Adopting
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: b5346e8e859c79c7e2f0cb7083cab7b0c4d248b8aa9d3605bbe587402236043c
    schemaVersion: 1
- apiVersion: v1
  data:
    a0e86649910f1c8ac37188694c136cbabadd0553c9cad113ac772e99b75bcb5b: eyJhcGlWZXJzaW9uIjoiaGl2ZS5vcGVuc2hpZnQuaW8vdjEiLCJraW5kIjoiU2VsZWN0b3JTeW5jU2V0IiwibWV0YWRhdGEiOnsibmFtZSI6ImFkZG9uLXBpbi1hZG9wdGluZyJ9LCJzcGVjIjp7ImNsdXN0ZXJEZXBsb3ltZW50U2VsZWN0b3IiOnsibWF0Y2hMYWJlbHMiOnsiYXBpLm9wZW5zaGlmdC5jb20vYWRkb24tcGluLWFkb3B0aW5nIjoidHJ1ZSJ9fSwicmVzb3VyY2VBcHBseU1vZGUiOiJVcHNlcnQiLCJyZXNvdXJjZXMiOlt7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJOYW1lc3BhY2UiLCJtZXRhZGF0YSI6eyJhbm5vdGF0aW9ucyI6eyJvcGVuc2hpZnQuaW8vbm9kZS1zZWxlY3RvciI6IiJ9LCJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6InJlZGhhdC1waW4tYWRvcHRpbmcifX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiQ2F0YWxvZ1NvdXJjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLWFkb3B0aW5nLWNhdGFsb2ciLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLWFkb3B0aW5nIn0sInNwZWMiOnsiZGlzcGxheU5hbWUiOiJFeGFtcGxlIiwiaW1hZ2UiOiJyZWdpc3RyeS5leGFtcGxlLmNvbS9hZGRvbnMvaW5kZXg6djEiLCJwdWJsaXNoZXIiOiJPU0QgUmVkIEhhdCBBZGRvbnMiLCJzb3VyY2VUeXBlIjoiZ3JwYyJ9fSx7ImFwaVZlcnNpb24iOiJuZXR3b3JraW5nLms4cy5pby92MSIsImtpbmQiOiJOZXR3b3JrUG9saWN5IiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJhZGRvbi1waW4tYWRvcHRpbmctY2F0YWxvZ3MiLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLWFkb3B0aW5nIn0sInNwZWMiOnsiaW5ncmVzcyI6W3sicG9ydHMiOlt7InBvcnQiOjUwMDUxLCJwcm90b2NvbCI6IlRDUCJ9XX1dLCJwb2RTZWxlY3RvciI6eyJtYXRjaEV4cHJlc3Npb25zIjpbeyJrZXkiOiJvbG0uY2F0YWxvZ1NvdXJjZSIsIm9wZXJhdG9yIjoiSW4iLCJ2YWx1ZXMiOlsiYWRkb24tcGluLWFkb3B0aW5nLWNhdGFsb2ciXX1dfSwicG9saWN5VHlwZXMiOlsiSW5ncmVzcyJdfX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTIiLCJraW5kIjoiT3BlcmF0b3JHcm91cCIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoicmVkaGF0LWxheWVyZWQtcHJvZHVjdC1vZyIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tYWRvcHRpbmcifSwic3BlYyI6eyJ0YXJnZXROYW1lc3BhY2VzIjpbInJlZGhhdC1waW4tYWRvcHRpbmciXX19LHsiYXBpVmVyc2lvbiI6Im9wZXJhdG9ycy5jb3Jlb3MuY29tL3YxYWxwaGExIiwia2luZCI6IlN1YnNjcmlwdGlvbiIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLWFkb3B0aW5nIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi1hZG9wdGluZyJ9LCJzcGVjIjp7ImNoYW5uZWwiOiJzdGFibGUiLCJjb25maWciOnsiZW52IjpbeyJuYW1lIjoiTEVWRUwiLCJ2YWx1ZSI6ImRlYnVnIn1dfSwibmFtZSI6ImV4YW1wbGUiLCJzb3VyY2UiOiJhZGRvbi1waW4tYWRvcHRpbmctY2F0YWxvZyIsInNvdXJjZU5hbWVzcGFjZSI6InJlZGhhdC1waW4tYWRvcHRpbmcifX0seyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiTmFtZXNwYWNlIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7Im9wZW5zaGlmdC5pby9jbHVzdGVyLW1vbml0b3JpbmciOiJ0cnVlIn0sIm5hbWUiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tYWRvcHRpbmcifX0seyJhcGlWZXJzaW9uIjoibW9uaXRvcmluZy5jb3Jlb3MuY29tL3YxIiwia2luZCI6IlNlcnZpY2VNb25pdG9yIiwibWV0YWRhdGEiOnsibmFtZSI6ImZlZGVyYXRlZC1zbS1waW4tYWRvcHRpbmciLCJuYW1lc3BhY2UiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tYWRvcHRpbmcifSwic3BlYyI6eyJlbmRwb2ludHMiOlt7ImJlYXJlclRva2VuRmlsZSI6Ii92YXIvcnVuL3NlY3JldHMva3ViZXJuZXRlcy5pby9zZXJ2aWNlYWNjb3VudC90b2tlbiIsImhvbm9yTGFiZWxzIjp0cnVlLCJpbnRlcnZhbCI6IjMwcyIsInBhcmFtcyI6eyJtYXRjaFtdIjpbIkFMRVJUU3thbGVydHN0YXRlPVwiZmlyaW5nXCJ9Iiwie19fbmFtZV9fPVwidXBcIn0iXX0sInBhdGgiOiIvZmVkZXJhdGUiLCJwb3J0IjoiaHR0cHMiLCJzY2hlbWUiOiJodHRwcyIsInRsc0NvbmZpZyI6eyJjYUZpbGUiOiIvZXRjL3Byb21ldGhldXMvY29uZmlnbWFwcy9zZXJ2aW5nLWNlcnRzLWNhLWJ1bmRsZS9zZXJ2aWNlLWNhLmNydCIsInNlcnZlck5hbWUiOiJwcm9tZXRoZXVzLnJlZGhhdC1waW4tYWRvcHRpbmcuc3ZjIn19XSwibmFtZXNwYWNlU2VsZWN0b3IiOnsibWF0Y2hOYW1lcyI6WyJyZWRoYXQtcGluLWFkb3B0aW5nIl19LCJzZWxlY3RvciI6eyJtYXRjaExhYmVscyI6eyJhcHAiOiJwcm9tZXRoZXVzIn19fX1dfX0K
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-26T11:06:43Z"
    name: pin-adopting.stage.backup
    namespace: scoper
    resourceVersion: "1183"
    uid: 569921ad-604c-4331-8e0f-37ffe03586d6
  type: scoper.dev/backup.v1
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    annotations:
      scoper.dev/release: a0e86649910f1c8ac37188694c136cbabadd0553c9cad113ac772e99b75bcb5b
    creationTimestamp: "2026-12-26T11:06:47Z"
    generation: 1
    name: addon-pin-adopting.operator
    resourceVersion: "1260"
    uid: 90e1b2c9-f34b-42c6-ab8f-97acfb60af46
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-adopting: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: addons.managed.openshift.io/v1alpha1
      kind: Addon
      metadata:
        name: pin-adopting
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
            namespace: redhat-pin-adopting
            packageName: example
          type: OLMOwnNamespace
        monitoring:
          federation:
            matchLabels:
              app: prometheus
            matchNames:
            - up
            namespace: redhat-pin-adopting
            portName: https
        namespaces:
        - annotations:
            openshift.io/node-selector: ""
          labels:
            team: example
          name: redhat-pin-adopting
        resourceAdoptionStrategy: AdoptAll
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:30Z"
    generation: 1
    name: addon-pin-adopting-delete
    resourceVersion: "990"
    uid: 9f0704b5-4004-4112-a736-f67a947e2d4f
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-adopting-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-adopting-delete: "true"
        name: redhat-pin-adopting
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-adopting-delete: "true"
        name: pin-adopting
        namespace: redhat-pin-adopting
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:30Z"
    generation: 1
    name: addon-pin-adopting
    namespace: pagerduty-operator
    resourceVersion: "992"
    uid: f43e2fe1-0e85-4cf7-a739-a59cea593182
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-adopting: "true"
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
    servicePrefix: pin-adopting
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-adopting
kind: List
