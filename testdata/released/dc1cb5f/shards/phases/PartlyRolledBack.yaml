apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:12Z"
    generation: 1
    name: pin-partlyrolledback.stage
    namespace: scoper
    resourceVersion: "1145"
    uid: 569b69fd-1e3e-4ba0-a7f0-0ecffcae683c
  spec:
    addon: pin-partlyrolledback
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-partlyrolledback
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-partlyrolledback-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-partlyrolledback
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 1
      total: 1
      unreachable: 0
    commit: 6e5ace51abafa3c93bc55bb74b9cbac6edc06f6f
    components:
    - health: Healthy
      name: addon-pin-partlyrolledback
    - health: Healthy
      name: addon-pin-partlyrolledback-delete
    - health: Degraded
      message: an Addon still owns the resources on clusters/pin-partlyrolledback-1
      name: migration
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:15Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:40Z"
      message: ""
      observedGeneration: 1
      reason: Degraded
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:12Z"
      message: ""
      observedGeneration: 1
      reason: PartlyRolledBack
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
      commit: 6e5ace51abafa3c93bc55bb74b9cbac6edc06f6f
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:15Z"
    - action: 0-preflight
      commit: 6e5ace51abafa3c93bc55bb74b9cbac6edc06f6f
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:17Z"
    - action: 1-upsert
      commit: 6e5ace51abafa3c93bc55bb74b9cbac6edc06f6f
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:23Z"
    - action: 2-release
      commit: 6e5ace51abafa3c93bc55bb74b9cbac6edc06f6f
      phase: Released
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:29Z"
    - action: 3-adopt
      commit: 6e5ace51abafa3c93bc55bb74b9cbac6edc06f6f
      phase: Adopted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:33Z"
    - action: rollback
      commit: 6e5ace51abafa3c93bc55bb74b9cbac6edc06f6f
      phase: PartlyRolledBack
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:40Z"
    migration:
      addonsToOrphan:
      - clusters/pin-partlyrolledback-1
      backupDigest: 1bbb9cf4ba5f854b5d9cb78108b93d767a0806d1ed4d1fdcc20041f6121de977
      clusters:
      - clusters/pin-partlyrolledback-1
      mode: Sync
    observedAt: "2026-12-26T11:06:40Z"
    observedGeneration: 1
    phase: PartlyRolledBack
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: a4fda22dcd73a9df45237806844589094a820f9afcac44a67ca786d4c65ebb6f
    schemaVersion: 1
    syncSet:
      contentDigest: 47455fb63c54fb674b2d02846cb9f7b4ba15e848e098fac8314ae68bbc00b814
      generation: 1
      name: addon-pin-partlyrolledback
      uid: 402cf299-1e8f-4dc8-abcc-dd14e7a25918
- apiVersion: v1
  data:
    1bbb9cf4ba5f854b5d9cb78108b93d767a0806d1ed4d1fdcc20041f6121de977: eyJhcGlWZXJzaW9uIjoiaGl2ZS5vcGVuc2hpZnQuaW8vdjEiLCJraW5kIjoiU2VsZWN0b3JTeW5jU2V0IiwibWV0YWRhdGEiOnsibmFtZSI6ImFkZG9uLXBpbi1wYXJ0bHlyb2xsZWRiYWNrIn0sInNwZWMiOnsiY2x1c3RlckRlcGxveW1lbnRTZWxlY3RvciI6eyJtYXRjaExhYmVscyI6eyJhcGkub3BlbnNoaWZ0LmNvbS9hZGRvbi1waW4tcGFydGx5cm9sbGVkYmFjayI6InRydWUifX0sInJlc291cmNlQXBwbHlNb2RlIjoiVXBzZXJ0IiwicmVzb3VyY2VzIjpbeyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiTmFtZXNwYWNlIiwibWV0YWRhdGEiOnsiYW5ub3RhdGlvbnMiOnsib3BlbnNoaWZ0LmlvL25vZGUtc2VsZWN0b3IiOiIifSwibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJyZWRoYXQtcGluLXBhcnRseXJvbGxlZGJhY2sifX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiQ2F0YWxvZ1NvdXJjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXBhcnRseXJvbGxlZGJhY2stY2F0YWxvZyIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tcGFydGx5cm9sbGVkYmFjayJ9LCJzcGVjIjp7ImRpc3BsYXlOYW1lIjoiRXhhbXBsZSIsImltYWdlIjoicmVnaXN0cnkuZXhhbXBsZS5jb20vYWRkb25zL2luZGV4OnYxIiwicHVibGlzaGVyIjoiT1NEIFJlZCBIYXQgQWRkb25zIiwic291cmNlVHlwZSI6ImdycGMifX0seyJhcGlWZXJzaW9uIjoibmV0d29ya2luZy5rOHMuaW8vdjEiLCJraW5kIjoiTmV0d29ya1BvbGljeSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXBhcnRseXJvbGxlZGJhY2stY2F0YWxvZ3MiLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXBhcnRseXJvbGxlZGJhY2sifSwic3BlYyI6eyJpbmdyZXNzIjpbeyJwb3J0cyI6W3sicG9ydCI6NTAwNTEsInByb3RvY29sIjoiVENQIn1dfV0sInBvZFNlbGVjdG9yIjp7Im1hdGNoRXhwcmVzc2lvbnMiOlt7ImtleSI6Im9sbS5jYXRhbG9nU291cmNlIiwib3BlcmF0b3IiOiJJbiIsInZhbHVlcyI6WyJhZGRvbi1waW4tcGFydGx5cm9sbGVkYmFjay1jYXRhbG9nIl19XX0sInBvbGljeVR5cGVzIjpbIkluZ3Jlc3MiXX19LHsiYXBpVmVyc2lvbiI6Im9wZXJhdG9ycy5jb3Jlb3MuY29tL3YxYWxwaGEyIiwia2luZCI6Ik9wZXJhdG9yR3JvdXAiLCJtZXRhZGF0YSI6eyJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6InJlZGhhdC1sYXllcmVkLXByb2R1Y3Qtb2ciLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXBhcnRseXJvbGxlZGJhY2sifSwic3BlYyI6eyJ0YXJnZXROYW1lc3BhY2VzIjpbInJlZGhhdC1waW4tcGFydGx5cm9sbGVkYmFjayJdfX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiU3Vic2NyaXB0aW9uIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJhZGRvbi1waW4tcGFydGx5cm9sbGVkYmFjayIsIm5hbWVzcGFjZSI6InJlZGhhdC1waW4tcGFydGx5cm9sbGVkYmFjayJ9LCJzcGVjIjp7ImNoYW5uZWwiOiJzdGFibGUiLCJjb25maWciOnsiZW52IjpbeyJuYW1lIjoiTEVWRUwiLCJ2YWx1ZSI6ImRlYnVnIn1dfSwibmFtZSI6ImV4YW1wbGUiLCJzb3VyY2UiOiJhZGRvbi1waW4tcGFydGx5cm9sbGVkYmFjay1jYXRhbG9nIiwic291cmNlTmFtZXNwYWNlIjoicmVkaGF0LXBpbi1wYXJ0bHlyb2xsZWRiYWNrIn19LHsiYXBpVmVyc2lvbiI6InYxIiwia2luZCI6Ik5hbWVzcGFjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJvcGVuc2hpZnQuaW8vY2x1c3Rlci1tb25pdG9yaW5nIjoidHJ1ZSJ9LCJuYW1lIjoicmVkaGF0LW1vbml0b3JpbmctcGluLXBhcnRseXJvbGxlZGJhY2sifX0seyJhcGlWZXJzaW9uIjoibW9uaXRvcmluZy5jb3Jlb3MuY29tL3YxIiwia2luZCI6IlNlcnZpY2VNb25pdG9yIiwibWV0YWRhdGEiOnsibmFtZSI6ImZlZGVyYXRlZC1zbS1waW4tcGFydGx5cm9sbGVkYmFjayIsIm5hbWVzcGFjZSI6InJlZGhhdC1tb25pdG9yaW5nLXBpbi1wYXJ0bHlyb2xsZWRiYWNrIn0sInNwZWMiOnsiZW5kcG9pbnRzIjpbeyJiZWFyZXJUb2tlbkZpbGUiOiIvdmFyL3J1bi9zZWNyZXRzL2t1YmVybmV0ZXMuaW8vc2VydmljZWFjY291bnQvdG9rZW4iLCJob25vckxhYmVscyI6dHJ1ZSwiaW50ZXJ2YWwiOiIzMHMiLCJwYXJhbXMiOnsibWF0Y2hbXSI6WyJBTEVSVFN7YWxlcnRzdGF0ZT1cImZpcmluZ1wifSIsIntfX25hbWVfXz1cInVwXCJ9Il19LCJwYXRoIjoiL2ZlZGVyYXRlIiwicG9ydCI6Imh0dHBzIiwic2NoZW1lIjoiaHR0cHMiLCJ0bHNDb25maWciOnsiY2FGaWxlIjoiL2V0Yy9wcm9tZXRoZXVzL2NvbmZpZ21hcHMvc2VydmluZy1jZXJ0cy1jYS1idW5kbGUvc2VydmljZS1jYS5jcnQiLCJzZXJ2ZXJOYW1lIjoicHJvbWV0aGV1cy5yZWRoYXQtcGluLXBhcnRseXJvbGxlZGJhY2suc3ZjIn19XSwibmFtZXNwYWNlU2VsZWN0b3IiOnsibWF0Y2hOYW1lcyI6WyJyZWRoYXQtcGluLXBhcnRseXJvbGxlZGJhY2siXX0sInNlbGVjdG9yIjp7Im1hdGNoTGFiZWxzIjp7ImFwcCI6InByb21ldGhldXMifX19fV19fQo=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-26T11:06:27Z"
    name: pin-partlyrolledback.stage.backup
    namespace: scoper
    resourceVersion: "960"
    uid: 4c797cf3-e9e5-456c-a9c1-697afb8c0d77
  type: scoper.dev/backup.v1
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:37Z"
    generation: 1
    name: addon-pin-partlyrolledback
    resourceVersion: "1099"
    uid: 402cf299-1e8f-4dc8-abcc-dd14e7a25918
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-partlyrolledback: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        annotations:
          openshift.io/node-selector: ""
        labels:
          team: example
        name: redhat-pin-partlyrolledback
    - apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata:
        labels:
          team: example
        name: addon-pin-partlyrolledback-catalog
        namespace: redhat-pin-partlyrolledback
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
        name: addon-pin-partlyrolledback-catalogs
        namespace: redhat-pin-partlyrolledback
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
            - addon-pin-partlyrolledback-catalog
        policyTypes:
        - Ingress
    - apiVersion: operators.coreos.com/v1alpha2
      kind: OperatorGroup
      metadata:
        labels:
          team: example
        name: redhat-layered-product-og
        namespace: redhat-pin-partlyrolledback
      spec:
        targetNamespaces:
        - redhat-pin-partlyrolledback
    - apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata:
        labels:
          team: example
        name: addon-pin-partlyrolledback
        namespace: redhat-pin-partlyrolledback
      spec:
        channel: stable
        config:
          env:
          - name: LEVEL
            value: debug
        name: example
        source: addon-pin-partlyrolledback-catalog
        sourceNamespace: redhat-pin-partlyrolledback
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          openshift.io/cluster-monitoring: "true"
        name: redhat-monitoring-pin-partlyrolledback
    - apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata:
        name: federated-sm-pin-partlyrolledback
        namespace: redhat-monitoring-pin-partlyrolledback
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
            serverName: prometheus.redhat-pin-partlyrolledback.svc
        namespaceSelector:
          matchNames:
          - redhat-pin-partlyrolledback
        selector:
          matchLabels:
            app: prometheus
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:12Z"
    generation: 1
    name: addon-pin-partlyrolledback-delete
    resourceVersion: "757"
    uid: 8cc56a41-8734-46a9-b4d3-2b73718479bc
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-partlyrolledback-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-partlyrolledback-delete: "true"
        name: redhat-pin-partlyrolledback
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-partlyrolledback-delete: "true"
        name: pin-partlyrolledback
        namespace: redhat-pin-partlyrolledback
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:13Z"
    generation: 1
    name: addon-pin-partlyrolledback
    namespace: pagerduty-operator
    resourceVersion: "765"
    uid: c33967a8-4d63-43e4-913a-754f80cdb221
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-partlyrolledback: "true"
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
    servicePrefix: pin-partlyrolledback
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-partlyrolledback
kind: List
