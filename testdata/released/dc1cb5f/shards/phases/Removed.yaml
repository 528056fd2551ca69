apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:12Z"
    generation: 1
    name: pin-removed.stage
    namespace: scoper
    resourceVersion: "919"
    uid: e5509cd4-836f-49e7-bd3f-bc5a95e5c8b8
  spec:
    addon: pin-removed
    environment: stage
  status:
    clusters:
      failed: 0
      pending: 0
      synced: 0
      total: 0
      unreachable: 0
    commit: 3c22152e8364237870e9ea11c345ad278818e1d0
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:18Z"
      message: ""
      observedGeneration: 1
      reason: Removed
      status: "False"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:21Z"
      message: ""
      observedGeneration: 1
      reason: Unknown
      status: Unknown
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:12Z"
      message: ""
      observedGeneration: 1
      reason: Removed
      status: "False"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:16Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Unknown
    history:
    - action: deploy
      commit: dce96e2ad819aad6eea2f0cefa1e2f216cdc2213
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:16Z"
    - action: remove
      commit: 3c22152e8364237870e9ea11c345ad278818e1d0
      phase: Removed
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/3
      result: Succeeded
      time: "2026-12-26T11:06:21Z"
    observedAt: "2026-12-26T11:06:21Z"
    observedGeneration: 1
    phase: Removed
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/3
    schemaVersion: 1
kind: List
