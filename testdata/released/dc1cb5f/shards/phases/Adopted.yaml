apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:18Z"
    generation: 1
    name: pin-adopted.stage
    namespace: scoper
    resourceVersion: "1118"
    uid: ca2e8581-057c-488d-a04d-27f3d9879647
  spec:
    addon: pin-adopted
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-adopted.operator
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-adopted-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-adopted
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 1
      total: 1
      unreachable: 0
    commit: 85091206dc824a96a40e8cb540af5faccc4f002c
    components:
    - health: Healthy
      name: addon-pin-adopted.operator
    - health: Healthy
      name: addon-pin-adopted-delete
    - health: Unknown
      message: its metrics have not been read
      name: addon-operator
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:20Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:38Z"
      message: ""
      observedGeneration: 1
      reason: Unknown
      status: Unknown
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:18Z"
      message: ""
      observedGeneration: 1
      reason: Adopted
      status: "False"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:20Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Unknown
    history:
    - action: deploy
      commit: 85091206dc824a96a40e8cb540af5faccc4f002c
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:20Z"
    - action: 0-preflight
      commit: 85091206dc824a96a40e8cb540af5faccc4f002c
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:23Z"
    - action: 1-upsert
      commit: 85091206dc824a96a40e8cb540af5faccc4f002c
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:30Z"
    - action: 2-release
      commit: 85091206dc824a96a40e8cb540af5faccc4f002c
      phase: Released
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:34Z"
    - action: 3-adopt
      commit: 85091206dc824a96a40e8cb540af5faccc4f002c
      phase: Adopted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:38Z"
    migration:
      backupDigest: a99472ab198caab9fabb4ff6fe64ac555b7af3aec4ce3709b52b10c1af4ab070
      clusters:
      - clusters/pin-adopted-1
      mode: Sync
    observedAt: "2026-12-26T11:06:38Z"
    observedGeneration: 1
    phase: Adopted
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: 5f5c286805a818cd7a4ec3454a8d8e6b77bd4bf1e157887766b87c9db2ba52df
    schemaVersion: 1
    syncSet:
      contentDigest: d941aee8d76d6312813d7f80625ab4dc7ec88a410f58c7b13108ad423e234842
      generation: 1
      name: addon-pin-adopted.operator
      uid: df8372fa-dc17-46bb-a83f-2f2b41a191b6
- apiVersion: v1
  data:
    a99472ab198caab9fabb4ff6fe64ac555b7af3aec4ce3709b52b10c1af4ab070: eyJhcGlWZXJzaW9uIjoiaGl2ZS5vcGVuc2hpZnQuaW8vdjEiLCJraW5kIjoiU2VsZWN0b3JTeW5jU2V0IiwibWV0YWRhdGEiOnsibmFtZSI6ImFkZG9uLXBpbi1hZG9wdGVkIn0sInNwZWMiOnsiY2x1c3RlckRlcGxveW1lbnRTZWxlY3RvciI6eyJtYXRjaExhYmVscyI6eyJhcGkub3BlbnNoaWZ0LmNvbS9hZGRvbi1waW4tYWRvcHRlZCI6InRydWUifX0sInJlc291cmNlQXBwbHlNb2RlIjoiVXBzZXJ0IiwicmVzb3VyY2VzIjpbeyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiTmFtZXNwYWNlIiwibWV0YWRhdGEiOnsiYW5ub3RhdGlvbnMiOnsib3BlbnNoaWZ0LmlvL25vZGUtc2VsZWN0b3IiOiIifSwibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJyZWRoYXQtcGluLWFkb3B0ZWQifX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiQ2F0YWxvZ1NvdXJjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLWFkb3B0ZWQtY2F0YWxvZyIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tYWRvcHRlZCJ9LCJzcGVjIjp7ImRpc3BsYXlOYW1lIjoiRXhhbXBsZSIsImltYWdlIjoicmVnaXN0cnkuZXhhbXBsZS5jb20vYWRkb25zL2luZGV4OnYxIiwicHVibGlzaGVyIjoiT1NEIFJlZCBIYXQgQWRkb25zIiwic291cmNlVHlwZSI6ImdycGMifX0seyJhcGlWZXJzaW9uIjoibmV0d29ya2luZy5rOHMuaW8vdjEiLCJraW5kIjoiTmV0d29ya1BvbGljeSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLWFkb3B0ZWQtY2F0YWxvZ3MiLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLWFkb3B0ZWQifSwic3BlYyI6eyJpbmdyZXNzIjpbeyJwb3J0cyI6W3sicG9ydCI6NTAwNTEsInByb3RvY29sIjoiVENQIn1dfV0sInBvZFNlbGVjdG9yIjp7Im1hdGNoRXhwcmVzc2lvbnMiOlt7ImtleSI6Im9sbS5jYXRhbG9nU291cmNlIiwib3BlcmF0b3IiOiJJbiIsInZhbHVlcyI6WyJhZGRvbi1waW4tYWRvcHRlZC1jYXRhbG9nIl19XX0sInBvbGljeVR5cGVzIjpbIkluZ3Jlc3MiXX19LHsiYXBpVmVyc2lvbiI6Im9wZXJhdG9ycy5jb3Jlb3MuY29tL3YxYWxwaGEyIiwia2luZCI6Ik9wZXJhdG9yR3JvdXAiLCJtZXRhZGF0YSI6eyJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6InJlZGhhdC1sYXllcmVkLXByb2R1Y3Qtb2ciLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLWFkb3B0ZWQifSwic3BlYyI6eyJ0YXJnZXROYW1lc3BhY2VzIjpbInJlZGhhdC1waW4tYWRvcHRlZCJdfX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiU3Vic2NyaXB0aW9uIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJhZGRvbi1waW4tYWRvcHRlZCIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tYWRvcHRlZCJ9LCJzcGVjIjp7ImNoYW5uZWwiOiJzdGFibGUiLCJjb25maWciOnsiZW52IjpbeyJuYW1lIjoiTEVWRUwiLCJ2YWx1ZSI6ImRlYnVnIn1dfSwibmFtZSI6ImV4YW1wbGUiLCJzb3VyY2UiOiJhZGRvbi1waW4tYWRvcHRlZC1jYXRhbG9nIiwic291cmNlTmFtZXNwYWNlIjoicmVkaGF0LXBpbi1hZG9wdGVkIn19LHsiYXBpVmVyc2lvbiI6InYxIiwia2luZCI6Ik5hbWVzcGFjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJvcGVuc2hpZnQuaW8vY2x1c3Rlci1tb25pdG9yaW5nIjoidHJ1ZSJ9LCJuYW1lIjoicmVkaGF0LW1vbml0b3JpbmctcGluLWFkb3B0ZWQifX0seyJhcGlWZXJzaW9uIjoibW9uaXRvcmluZy5jb3Jlb3MuY29tL3YxIiwia2luZCI6IlNlcnZpY2VNb25pdG9yIiwibWV0YWRhdGEiOnsibmFtZSI6ImZlZGVyYXRlZC1zbS1waW4tYWRvcHRlZCIsIm5hbWVzcGFjZSI6InJlZGhhdC1tb25pdG9yaW5nLXBpbi1hZG9wdGVkIn0sInNwZWMiOnsiZW5kcG9pbnRzIjpbeyJiZWFyZXJUb2tlbkZpbGUiOiIvdmFyL3J1bi9zZWNyZXRzL2t1YmVybmV0ZXMuaW8vc2VydmljZWFjY291bnQvdG9rZW4iLCJob25vckxhYmVscyI6dHJ1ZSwiaW50ZXJ2YWwiOiIzMHMiLCJwYXJhbXMiOnsibWF0Y2hbXSI6WyJBTEVSVFN7YWxlcnRzdGF0ZT1cImZpcmluZ1wifSIsIntfX25hbWVfXz1cInVwXCJ9Il19LCJwYXRoIjoiL2ZlZGVyYXRlIiwicG9ydCI6Imh0dHBzIiwic2NoZW1lIjoiaHR0cHMiLCJ0bHNDb25maWciOnsiY2FGaWxlIjoiL2V0Yy9wcm9tZXRoZXVzL2NvbmZpZ21hcHMvc2VydmluZy1jZXJ0cy1jYS1idW5kbGUvc2VydmljZS1jYS5jcnQiLCJzZXJ2ZXJOYW1lIjoicHJvbWV0aGV1cy5yZWRoYXQtcGluLWFkb3B0ZWQuc3ZjIn19XSwibmFtZXNwYWNlU2VsZWN0b3IiOnsibWF0Y2hOYW1lcyI6WyJyZWRoYXQtcGluLWFkb3B0ZWQiXX0sInNlbGVjdG9yIjp7Im1hdGNoTGFiZWxzIjp7ImFwcCI6InByb21ldGhldXMifX19fV19fQo=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-26T11:06:33Z"
    name: pin-adopted.stage.backup
    namespace: scoper
    resourceVersion: "1044"
    uid: 3dd61a78-6651-43f2-a942-e24c92a47015
  type: scoper.dev/backup.v1
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    annotations:
      scoper.dev/release: a99472ab198caab9fabb4ff6fe64ac555b7af3aec4ce3709b52b10c1af4ab070
    creationTimestamp: "2026-12-26T11:06:37Z"
    generation: 1
    name: addon-pin-adopted.operator
    resourceVersion: "1094"
    uid: df8372fa-dc17-46bb-a83f-2f2b41a191b6
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-adopted: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: addons.managed.openshift.io/v1alpha1
      kind: Addon
      metadata:
        name: pin-adopted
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
            namespace: redhat-pin-adopted
            packageName: example
          type: OLMOwnNamespace
        monitoring:
          federation:
            matchLabels:
              app: prometheus
            matchNames:
            - up
            namespace: redhat-pin-adopted
            portName: https
        namespaces:
        - annotations:
            openshift.io/node-selector: ""
          labels:
            team: example
          name: redhat-pin-adopted
        resourceAdoptionStrategy: AdoptAll
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:19Z"
    generation: 1
    name: addon-pin-adopted-delete
    resourceVersion: "879"
    uid: 6756dccf-cc13-4b9d-83a2-7355844ae2a4
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-adopted-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-adopted-delete: "true"
        name: redhat-pin-adopted
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-adopted-delete: "true"
        name: pin-adopted
        namespace: redhat-pin-adopted
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:19Z"
    generation: 1
    name: addon-pin-adopted
    namespace: pagerduty-operator
    resourceVersion: "882"
    uid: d9dbcf7a-316e-4095-8716-5618fa50f34a
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-adopted: "true"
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
    servicePrefix: pin-adopted
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-adopted
kind: List
