apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:11Z"
    generation: 1
    name: pin-finalized.stage
    namespace: scoper
    resourceVersion: "1243"
    uid: c58c3fcf-9924-4619-9372-a62e54fbaf80
  spec:
    addon: pin-finalized
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-finalized.operator
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-finalized-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-finalized
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 1
      total: 1
      unreachable: 0
    commit: e104ea7c4aadfac36ebc917421882e10060171c0
    components:
    - health: Healthy
      name: addon-pin-finalized.operator
    - health: Healthy
      name: addon-pin-finalized-delete
    - health: Healthy
      name: addon-operator
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:45Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:35Z"
      message: ""
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:34Z"
      message: ""
      observedGeneration: 1
      reason: Finalized
      status: "True"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:13Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Healthy
    history:
    - action: deploy
      commit: c2a440d355e1153d3aa55b5b67c931b231fc65cc
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:13Z"
    - action: 0-preflight
      commit: c2a440d355e1153d3aa55b5b67c931b231fc65cc
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:16Z"
    - action: 1-upsert
      commit: c2a440d355e1153d3aa55b5b67c931b231fc65cc
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:22Z"
    - action: 2-release
      commit: c2a440d355e1153d3aa55b5b67c931b231fc65cc
      phase: Released
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:26Z"
    - action: 3-adopt
      commit: c2a440d355e1153d3aa55b5b67c931b231fc65cc
      phase: Adopted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:32Z"
    - action: 4-verify
      commit: c2a440d355e1153d3aa55b5b67c931b231fc65cc
      phase: Verified
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:35Z"
    - action: finalize
      commit: c2a440d355e1153d3aa55b5b67c931b231fc65cc
      phase: Finalized
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:39Z"
    - action: deploy
      commit: e104ea7c4aadfac36ebc917421882e10060171c0
      phase: Finalized
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/2
      result: Succeeded
      time: "2026-12-26T11:06:45Z"
    migration:
      backupDigest: 7614e22a3378a708b39951d41fd2d7f7569fb26455f6d911db51db89efd333a5
      mode: Sync
    observedAt: "2026-12-26T11:06:45Z"
    observedGeneration: 1
    phase: Finalized
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/2
    renderDigest: f0b645b80e325beb723baf92c4d5477c7d8a883ea0cd8f07ab435d85dd4e78e9
    schemaVersion: 1
    syncSet:
      contentDigest: 414d168bc2eecf214e0c3fcf8e3ad1de6147437562cb7c948e12a6b4813ee0b9
      generation: 3
      name: addon-pin-finalized.operator
      uid: d94e66fb-25dd-4841-bda6-2fba335c899d
- apiVersion: v1
  data:
    7614e22a3378a708b39951d41fd2d7f7569fb26455f6d911db51db89efd333a5: eyJhcGlWZXJzaW9uIjoiaGl2ZS5vcGVuc2hpZnQuaW8vdjEiLCJraW5kIjoiU2VsZWN0b3JTeW5jU2V0IiwibWV0YWRhdGEiOnsibmFtZSI6ImFkZG9uLXBpbi1maW5hbGl6ZWQifSwic3BlYyI6eyJjbHVzdGVyRGVwbG95bWVudFNlbGVjdG9yIjp7Im1hdGNoTGFiZWxzIjp7ImFwaS5vcGVuc2hpZnQuY29tL2FkZG9uLXBpbi1maW5hbGl6ZWQiOiJ0cnVlIn19LCJyZXNvdXJjZUFwcGx5TW9kZSI6IlN5bmMiLCJyZXNvdXJjZXMiOlt7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJOYW1lc3BhY2UiLCJtZXRhZGF0YSI6eyJhbm5vdGF0aW9ucyI6eyJvcGVuc2hpZnQuaW8vbm9kZS1zZWxlY3RvciI6IiJ9LCJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6InJlZGhhdC1waW4tZmluYWxpemVkIn19LHsiYXBpVmVyc2lvbiI6Im9wZXJhdG9ycy5jb3Jlb3MuY29tL3YxYWxwaGExIiwia2luZCI6IkNhdGFsb2dTb3VyY2UiLCJtZXRhZGF0YSI6eyJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6ImFkZG9uLXBpbi1maW5hbGl6ZWQtY2F0YWxvZyIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tZmluYWxpemVkIn0sInNwZWMiOnsiZGlzcGxheU5hbWUiOiJFeGFtcGxlIiwiaW1hZ2UiOiJyZWdpc3RyeS5leGFtcGxlLmNvbS9hZGRvbnMvaW5kZXg6djIiLCJwdWJsaXNoZXIiOiJPU0QgUmVkIEhhdCBBZGRvbnMiLCJzb3VyY2VUeXBlIjoiZ3JwYyJ9fSx7ImFwaVZlcnNpb24iOiJuZXR3b3JraW5nLms4cy5pby92MSIsImtpbmQiOiJOZXR3b3JrUG9saWN5IiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJhZGRvbi1waW4tZmluYWxpemVkLWNhdGFsb2dzIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi1maW5hbGl6ZWQifSwic3BlYyI6eyJpbmdyZXNzIjpbeyJwb3J0cyI6W3sicG9ydCI6NTAwNTEsInByb3RvY29sIjoiVENQIn1dfV0sInBvZFNlbGVjdG9yIjp7Im1hdGNoRXhwcmVzc2lvbnMiOlt7ImtleSI6Im9sbS5jYXRhbG9nU291cmNlIiwib3BlcmF0b3IiOiJJbiIsInZhbHVlcyI6WyJhZGRvbi1waW4tZmluYWxpemVkLWNhdGFsb2ciXX1dfSwicG9saWN5VHlwZXMiOlsiSW5ncmVzcyJdfX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTIiLCJraW5kIjoiT3BlcmF0b3JHcm91cCIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoicmVkaGF0LWxheWVyZWQtcHJvZHVjdC1vZyIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tZmluYWxpemVkIn0sInNwZWMiOnsidGFyZ2V0TmFtZXNwYWNlcyI6WyJyZWRoYXQtcGluLWZpbmFsaXplZCJdfX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiU3Vic2NyaXB0aW9uIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJhZGRvbi1waW4tZmluYWxpemVkIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi1maW5hbGl6ZWQifSwic3BlYyI6eyJjaGFubmVsIjoic3RhYmxlIiwiY29uZmlnIjp7ImVudiI6W3sibmFtZSI6IkxFVkVMIiwidmFsdWUiOiJkZWJ1ZyJ9XX0sIm5hbWUiOiJleGFtcGxlIiwic291cmNlIjoiYWRkb24tcGluLWZpbmFsaXplZC1jYXRhbG9nIiwic291cmNlTmFtZXNwYWNlIjoicmVkaGF0LXBpbi1maW5hbGl6ZWQifX0seyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiTmFtZXNwYWNlIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7Im9wZW5zaGlmdC5pby9jbHVzdGVyLW1vbml0b3JpbmciOiJ0cnVlIn0sIm5hbWUiOiJyZWRoYXQtbW9uaXRvcmluZy1waW4tZmluYWxpemVkIn19LHsiYXBpVmVyc2lvbiI6Im1vbml0b3JpbmcuY29yZW9zLmNvbS92MSIsImtpbmQiOiJTZXJ2aWNlTW9uaXRvciIsIm1ldGFkYXRhIjp7Im5hbWUiOiJmZWRlcmF0ZWQtc20tcGluLWZpbmFsaXplZCIsIm5hbWVzcGFjZSI6InJlZGhhdC1tb25pdG9yaW5nLXBpbi1maW5hbGl6ZWQifSwic3BlYyI6eyJlbmRwb2ludHMiOlt7ImJlYXJlclRva2VuRmlsZSI6Ii92YXIvcnVuL3NlY3JldHMva3ViZXJuZXRlcy5pby9zZXJ2aWNlYWNjb3VudC90b2tlbiIsImhvbm9yTGFiZWxzIjp0cnVlLCJpbnRlcnZhbCI6IjMwcyIsInBhcmFtcyI6eyJtYXRjaFtdIjpbIkFMRVJUU3thbGVydHN0YXRlPVwiZmlyaW5nXCJ9Iiwie19fbmFtZV9fPVwidXBcIn0iXX0sInBhdGgiOiIvZmVkZXJhdGUiLCJwb3J0IjoiaHR0cHMiLCJzY2hlbWUiOiJodHRwcyIsInRsc0NvbmZpZyI6eyJjYUZpbGUiOiIvZXRjL3Byb21ldGhldXMvY29uZmlnbWFwcy9zZXJ2aW5nLWNlcnRzLWNhLWJ1bmRsZS9zZXJ2aWNlLWNhLmNydCIsInNlcnZlck5hbWUiOiJwcm9tZXRoZXVzLnJlZGhhdC1waW4tZmluYWxpemVkLnN2YyJ9fV0sIm5hbWVzcGFjZVNlbGVjdG9yIjp7Im1hdGNoTmFtZXMiOlsicmVkaGF0LXBpbi1maW5hbGl6ZWQiXX0sInNlbGVjdG9yIjp7Im1hdGNoTGFiZWxzIjp7ImFwcCI6InByb21ldGhldXMifX19fV19fQo=
    c8150af2006883386060192a750f0e25b827026b959aaee0aa2848d55efd612e: eyJhcGlWZXJzaW9uIjoiaGl2ZS5vcGVuc2hpZnQuaW8vdjEiLCJraW5kIjoiU2VsZWN0b3JTeW5jU2V0IiwibWV0YWRhdGEiOnsibmFtZSI6ImFkZG9uLXBpbi1maW5hbGl6ZWQifSwic3BlYyI6eyJjbHVzdGVyRGVwbG95bWVudFNlbGVjdG9yIjp7Im1hdGNoTGFiZWxzIjp7ImFwaS5vcGVuc2hpZnQuY29tL2FkZG9uLXBpbi1maW5hbGl6ZWQiOiJ0cnVlIn19LCJyZXNvdXJjZUFwcGx5TW9kZSI6IlVwc2VydCIsInJlc291cmNlcyI6W3siYXBpVmVyc2lvbiI6InYxIiwia2luZCI6Ik5hbWVzcGFjZSIsIm1ldGFkYXRhIjp7ImFubm90YXRpb25zIjp7Im9wZW5zaGlmdC5pby9ub2RlLXNlbGVjdG9yIjoiIn0sImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoicmVkaGF0LXBpbi1maW5hbGl6ZWQifX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiQ2F0YWxvZ1NvdXJjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLWZpbmFsaXplZC1jYXRhbG9nIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi1maW5hbGl6ZWQifSwic3BlYyI6eyJkaXNwbGF5TmFtZSI6IkV4YW1wbGUiLCJpbWFnZSI6InJlZ2lzdHJ5LmV4YW1wbGUuY29tL2FkZG9ucy9pbmRleDp2MSIsInB1Ymxpc2hlciI6Ik9TRCBSZWQgSGF0IEFkZG9ucyIsInNvdXJjZVR5cGUiOiJncnBjIn19LHsiYXBpVmVyc2lvbiI6Im5ldHdvcmtpbmcuazhzLmlvL3YxIiwia2luZCI6Ik5ldHdvcmtQb2xpY3kiLCJtZXRhZGF0YSI6eyJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6ImFkZG9uLXBpbi1maW5hbGl6ZWQtY2F0YWxvZ3MiLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLWZpbmFsaXplZCJ9LCJzcGVjIjp7ImluZ3Jlc3MiOlt7InBvcnRzIjpbeyJwb3J0Ijo1MDA1MSwicHJvdG9jb2wiOiJUQ1AifV19XSwicG9kU2VsZWN0b3IiOnsibWF0Y2hFeHByZXNzaW9ucyI6W3sia2V5Ijoib2xtLmNhdGFsb2dTb3VyY2UiLCJvcGVyYXRvciI6IkluIiwidmFsdWVzIjpbImFkZG9uLXBpbi1maW5hbGl6ZWQtY2F0YWxvZyJdfV19LCJwb2xpY3lUeXBlcyI6WyJJbmdyZXNzIl19fSx7ImFwaVZlcnNpb24iOiJvcGVyYXRvcnMuY29yZW9zLmNvbS92MWFscGhhMiIsImtpbmQiOiJPcGVyYXRvckdyb3VwIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJyZWRoYXQtbGF5ZXJlZC1wcm9kdWN0LW9nIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi1maW5hbGl6ZWQifSwic3BlYyI6eyJ0YXJnZXROYW1lc3BhY2VzIjpbInJlZGhhdC1waW4tZmluYWxpemVkIl19fSx7ImFwaVZlcnNpb24iOiJvcGVyYXRvcnMuY29yZW9zLmNvbS92MWFscGhhMSIsImtpbmQiOiJTdWJzY3JpcHRpb24iLCJtZXRhZGF0YSI6eyJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6ImFkZG9uLXBpbi1maW5hbGl6ZWQiLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLWZpbmFsaXplZCJ9LCJzcGVjIjp7ImNoYW5uZWwiOiJzdGFibGUiLCJjb25maWciOnsiZW52IjpbeyJuYW1lIjoiTEVWRUwiLCJ2YWx1ZSI6ImRlYnVnIn1dfSwibmFtZSI6ImV4YW1wbGUiLCJzb3VyY2UiOiJhZGRvbi1waW4tZmluYWxpemVkLWNhdGFsb2ciLCJzb3VyY2VOYW1lc3BhY2UiOiJyZWRoYXQtcGluLWZpbmFsaXplZCJ9fSx7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJOYW1lc3BhY2UiLCJtZXRhZGF0YSI6eyJsYWJlbHMiOnsib3BlbnNoaWZ0LmlvL2NsdXN0ZXItbW9uaXRvcmluZyI6InRydWUifSwibmFtZSI6InJlZGhhdC1tb25pdG9yaW5nLXBpbi1maW5hbGl6ZWQifX0seyJhcGlWZXJzaW9uIjoibW9uaXRvcmluZy5jb3Jlb3MuY29tL3YxIiwia2luZCI6IlNlcnZpY2VNb25pdG9yIiwibWV0YWRhdGEiOnsibmFtZSI6ImZlZGVyYXRlZC1zbS1waW4tZmluYWxpemVkIiwibmFtZXNwYWNlIjoicmVkaGF0LW1vbml0b3JpbmctcGluLWZpbmFsaXplZCJ9LCJzcGVjIjp7ImVuZHBvaW50cyI6W3siYmVhcmVyVG9rZW5GaWxlIjoiL3Zhci9ydW4vc2VjcmV0cy9rdWJlcm5ldGVzLmlvL3NlcnZpY2VhY2NvdW50L3Rva2VuIiwiaG9ub3JMYWJlbHMiOnRydWUsImludGVydmFsIjoiMzBzIiwicGFyYW1zIjp7Im1hdGNoW10iOlsiQUxFUlRTe2FsZXJ0c3RhdGU9XCJmaXJpbmdcIn0iLCJ7X19uYW1lX189XCJ1cFwifSJdfSwicGF0aCI6Ii9mZWRlcmF0ZSIsInBvcnQiOiJodHRwcyIsInNjaGVtZSI6Imh0dHBzIiwidGxzQ29uZmlnIjp7ImNhRmlsZSI6Ii9ldGMvcHJvbWV0aGV1cy9jb25maWdtYXBzL3NlcnZpbmctY2VydHMtY2EtYnVuZGxlL3NlcnZpY2UtY2EuY3J0Iiwic2VydmVyTmFtZSI6InByb21ldGhldXMucmVkaGF0LXBpbi1maW5hbGl6ZWQuc3ZjIn19XSwibmFtZXNwYWNlU2VsZWN0b3IiOnsibWF0Y2hOYW1lcyI6WyJyZWRoYXQtcGluLWZpbmFsaXplZCJdfSwic2VsZWN0b3IiOnsibWF0Y2hMYWJlbHMiOnsiYXBwIjoicHJvbWV0aGV1cyJ9fX19XX19Cg==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-26T11:06:25Z"
    name: pin-finalized.stage.backup
    namespace: scoper
    resourceVersion: "1180"
    uid: 29a47ebd-452b-4dbe-b287-f02921cb76a0
  type: scoper.dev/backup.v1
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    annotations:
      scoper.dev/release: 7614e22a3378a708b39951d41fd2d7f7569fb26455f6d911db51db89efd333a5
    creationTimestamp: "2026-12-26T11:06:30Z"
    generation: 3
    name: addon-pin-finalized.operator
    resourceVersion: "1184"
    uid: d94e66fb-25dd-4841-bda6-2fba335c899d
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-finalized: "true"
    resourceApplyMode: Sync
    resources:
    - apiVersion: addons.managed.openshift.io/v1alpha1
      kind: Addon
      metadata:
        name: pin-finalized
      spec:
        commonLabels:
          team: example
        displayName: Example
        install:
          olmOwnNamespace:
            catalogSourceImage: registry.example.com/addons/index:v2
            channel: stable
            config:
              env:
              - name: LEVEL
                value: debug
            namespace: redhat-pin-finalized
            packageName: example
          type: OLMOwnNamespace
        monitoring:
          federation:
            matchLabels:
              app: prometheus
            matchNames:
            - up
            namespace: redhat-pin-finalized
            portName: https
        namespaces:
        - annotations:
            openshift.io/node-selector: ""
          labels:
            team: example
          name: redhat-pin-finalized
        resourceAdoptionStrategy: AdoptAll
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:12Z"
    generation: 1
    name: addon-pin-finalized-delete
    resourceVersion: "746"
    uid: 113f7f6d-dad8-4b5c-a0ba-94eb45249813
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-finalized-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-finalized-delete: "true"
        name: redhat-pin-finalized
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-finalized-delete: "true"
        name: pin-finalized
        namespace: redhat-pin-finalized
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:12Z"
    generation: 1
    name: addon-pin-finalized
    namespace: pagerduty-operator
    resourceVersion: "748"
    uid: c8a593c1-488c-499c-9023-f82106d4e4a5
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-finalized: "true"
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
    servicePrefix: pin-finalized
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-finalized
kind: List
