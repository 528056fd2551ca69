apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:44Z"
    generation: 1
    name: pin-releasing.stage
    namespace: scoper
    resourceVersion: "1407"
    uid: ba8c3ce8-11f0-406f-a989-8b5b2b22ff04
  spec:
    addon: pin-releasing
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-releasing
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-releasing-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-releasing
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 1
      total: 1
      unreachable: 0
    commit: 2ce4b8eb006be331bd3e0533ab5b108bfec32cb2
    components:
    - health: Healthy
      name: addon-pin-releasing
    - health: Healthy
      name: addon-pin-releasing-delete
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:45Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:46Z"
      message: ""
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:44Z"
      message: ""
      observedGeneration: 1
      reason: Releasing
      status: "False"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:46Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Healthy
    history:
    - action: deploy
      commit: 2ce4b8eb006be331bd3e0533ab5b108bfec32cb2
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:46Z"
    - action: 0-preflight
      commit: 2ce4b8eb006be331bd3e0533ab5b108bfec32cb2
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:49Z"
    - action: 1-upsert
      commit: 2ce4b8eb006be331bd3e0533ab5b108bfec32cb2
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:56Z"
    migration:
      backupDigest: 65a966be27c881dd1395656bb0f61d7388dad5430e34b0303a5ba72b95c3dd0d
      clusters:
      - clusters/pin-releasing-1
      mode: Sync
    observedAt: "2026-12-26T11:06:56Z"
    observedGeneration: 1
    phase: Releasing
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: 127897c6fabde83d62bfd1ad74959cf00daa6e6c791097a7a67aa996e8c2b916
    schemaVersion: 1
    syncSet:
      contentDigest: b7705d9dce8279db0dd0e338c438d54f1470bcf05dbb16462f0f10d6e6e3d110
      generation: 2
      name: addon-pin-releasing
      uid: 6d895197-36fe-4fd0-b178-0427c2adc882
- apiVersion: v1
  data:
    65a966be27c881dd1395656bb0f61d7388dad5430e34b0303a5ba72b95c3dd0d: eyJhcGlWZXJzaW9uIjoiaGl2ZS5vcGVuc2hpZnQuaW8vdjEiLCJraW5kIjoiU2VsZWN0b3JTeW5jU2V0IiwibWV0YWRhdGEiOnsibmFtZSI6ImFkZG9uLXBpbi1yZWxlYXNpbmcifSwic3BlYyI6eyJjbHVzdGVyRGVwbG95bWVudFNlbGVjdG9yIjp7Im1hdGNoTGFiZWxzIjp7ImFwaS5vcGVuc2hpZnQuY29tL2FkZG9uLXBpbi1yZWxlYXNpbmciOiJ0cnVlIn19LCJyZXNvdXJjZUFwcGx5TW9kZSI6IlVwc2VydCIsInJlc291cmNlcyI6W3siYXBpVmVyc2lvbiI6InYxIiwia2luZCI6Ik5hbWVzcGFjZSIsIm1ldGFkYXRhIjp7ImFubm90YXRpb25zIjp7Im9wZW5zaGlmdC5pby9ub2RlLXNlbGVjdG9yIjoiIn0sImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoicmVkaGF0LXBpbi1yZWxlYXNpbmcifX0seyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiQ2F0YWxvZ1NvdXJjZSIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJ0ZWFtIjoiZXhhbXBsZSJ9LCJuYW1lIjoiYWRkb24tcGluLXJlbGVhc2luZy1jYXRhbG9nIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi1yZWxlYXNpbmcifSwic3BlYyI6eyJkaXNwbGF5TmFtZSI6IkV4YW1wbGUiLCJpbWFnZSI6InJlZ2lzdHJ5LmV4YW1wbGUuY29tL2FkZG9ucy9pbmRleDp2MSIsInB1Ymxpc2hlciI6Ik9TRCBSZWQgSGF0IEFkZG9ucyIsInNvdXJjZVR5cGUiOiJncnBjIn19LHsiYXBpVmVyc2lvbiI6Im5ldHdvcmtpbmcuazhzLmlvL3YxIiwia2luZCI6Ik5ldHdvcmtQb2xpY3kiLCJtZXRhZGF0YSI6eyJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6ImFkZG9uLXBpbi1yZWxlYXNpbmctY2F0YWxvZ3MiLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXJlbGVhc2luZyJ9LCJzcGVjIjp7ImluZ3Jlc3MiOlt7InBvcnRzIjpbeyJwb3J0Ijo1MDA1MSwicHJvdG9jb2wiOiJUQ1AifV19XSwicG9kU2VsZWN0b3IiOnsibWF0Y2hFeHByZXNzaW9ucyI6W3sia2V5Ijoib2xtLmNhdGFsb2dTb3VyY2UiLCJvcGVyYXRvciI6IkluIiwidmFsdWVzIjpbImFkZG9uLXBpbi1yZWxlYXNpbmctY2F0YWxvZyJdfV19LCJwb2xpY3lUeXBlcyI6WyJJbmdyZXNzIl19fSx7ImFwaVZlcnNpb24iOiJvcGVyYXRvcnMuY29yZW9zLmNvbS92MWFscGhhMiIsImtpbmQiOiJPcGVyYXRvckdyb3VwIiwibWV0YWRhdGEiOnsibGFiZWxzIjp7InRlYW0iOiJleGFtcGxlIn0sIm5hbWUiOiJyZWRoYXQtbGF5ZXJlZC1wcm9kdWN0LW9nIiwibmFtZXNwYWNlIjoicmVkaGF0LXBpbi1yZWxlYXNpbmcifSwic3BlYyI6eyJ0YXJnZXROYW1lc3BhY2VzIjpbInJlZGhhdC1waW4tcmVsZWFzaW5nIl19fSx7ImFwaVZlcnNpb24iOiJvcGVyYXRvcnMuY29yZW9zLmNvbS92MWFscGhhMSIsImtpbmQiOiJTdWJzY3JpcHRpb24iLCJtZXRhZGF0YSI6eyJsYWJlbHMiOnsidGVhbSI6ImV4YW1wbGUifSwibmFtZSI6ImFkZG9uLXBpbi1yZWxlYXNpbmciLCJuYW1lc3BhY2UiOiJyZWRoYXQtcGluLXJlbGVhc2luZyJ9LCJzcGVjIjp7ImNoYW5uZWwiOiJzdGFibGUiLCJjb25maWciOnsiZW52IjpbeyJuYW1lIjoiTEVWRUwiLCJ2YWx1ZSI6ImRlYnVnIn1dfSwibmFtZSI6ImV4YW1wbGUiLCJzb3VyY2UiOiJhZGRvbi1waW4tcmVsZWFzaW5nLWNhdGFsb2ciLCJzb3VyY2VOYW1lc3BhY2UiOiJyZWRoYXQtcGluLXJlbGVhc2luZyJ9fSx7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJOYW1lc3BhY2UiLCJtZXRhZGF0YSI6eyJsYWJlbHMiOnsib3BlbnNoaWZ0LmlvL2NsdXN0ZXItbW9uaXRvcmluZyI6InRydWUifSwibmFtZSI6InJlZGhhdC1tb25pdG9yaW5nLXBpbi1yZWxlYXNpbmcifX0seyJhcGlWZXJzaW9uIjoibW9uaXRvcmluZy5jb3Jlb3MuY29tL3YxIiwia2luZCI6IlNlcnZpY2VNb25pdG9yIiwibWV0YWRhdGEiOnsibmFtZSI6ImZlZGVyYXRlZC1zbS1waW4tcmVsZWFzaW5nIiwibmFtZXNwYWNlIjoicmVkaGF0LW1vbml0b3JpbmctcGluLXJlbGVhc2luZyJ9LCJzcGVjIjp7ImVuZHBvaW50cyI6W3siYmVhcmVyVG9rZW5GaWxlIjoiL3Zhci9ydW4vc2VjcmV0cy9rdWJlcm5ldGVzLmlvL3NlcnZpY2VhY2NvdW50L3Rva2VuIiwiaG9ub3JMYWJlbHMiOnRydWUsImludGVydmFsIjoiMzBzIiwicGFyYW1zIjp7Im1hdGNoW10iOlsiQUxFUlRTe2FsZXJ0c3RhdGU9XCJmaXJpbmdcIn0iLCJ7X19uYW1lX189XCJ1cFwifSJdfSwicGF0aCI6Ii9mZWRlcmF0ZSIsInBvcnQiOiJodHRwcyIsInNjaGVtZSI6Imh0dHBzIiwidGxzQ29uZmlnIjp7ImNhRmlsZSI6Ii9ldGMvcHJvbWV0aGV1cy9jb25maWdtYXBzL3NlcnZpbmctY2VydHMtY2EtYnVuZGxlL3NlcnZpY2UtY2EuY3J0Iiwic2VydmVyTmFtZSI6InByb21ldGhldXMucmVkaGF0LXBpbi1yZWxlYXNpbmcuc3ZjIn19XSwibmFtZXNwYWNlU2VsZWN0b3IiOnsibWF0Y2hOYW1lcyI6WyJyZWRoYXQtcGluLXJlbGVhc2luZyJdfSwic2VsZWN0b3IiOnsibWF0Y2hMYWJlbHMiOnsiYXBwIjoicHJvbWV0aGV1cyJ9fX19XX19Cg==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-26T11:07:00Z"
    name: pin-releasing.stage.backup
    namespace: scoper
    resourceVersion: "1402"
    uid: bfe3f3f7-b033-4730-bfd8-0a76b8d8c55e
  type: scoper.dev/backup.v1
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:44Z"
    generation: 2
    name: addon-pin-releasing
    resourceVersion: "1340"
    uid: 6d895197-36fe-4fd0-b178-0427c2adc882
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-releasing: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        annotations:
          openshift.io/node-selector: ""
        labels:
          team: example
        name: redhat-pin-releasing
    - apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata:
        labels:
          team: example
        name: addon-pin-releasing-catalog
        namespace: redhat-pin-releasing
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
        name: addon-pin-releasing-catalogs
        namespace: redhat-pin-releasing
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
            - addon-pin-releasing-catalog
        policyTypes:
        - Ingress
    - apiVersion: operators.coreos.com/v1alpha2
      kind: OperatorGroup
      metadata:
        labels:
          team: example
        name: redhat-layered-product-og
        namespace: redhat-pin-releasing
      spec:
        targetNamespaces:
        - redhat-pin-releasing
    - apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata:
        labels:
          team: example
        name: addon-pin-releasing
        namespace: redhat-pin-releasing
      spec:
        channel: stable
        config:
          env:
          - name: LEVEL
            value: debug
        name: example
        source: addon-pin-releasing-catalog
        sourceNamespace: redhat-pin-releasing
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          openshift.io/cluster-monitoring: "true"
        name: redhat-monitoring-pin-releasing
    - apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata:
        name: federated-sm-pin-releasing
        namespace: redhat-monitoring-pin-releasing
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
            serverName: prometheus.redhat-pin-releasing.svc
        namespaceSelector:
          matchNames:
          - redhat-pin-releasing
        selector:
          matchLabels:
            app: prometheus
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:44Z"
    generation: 1
    name: addon-pin-releasing-delete
    resourceVersion: "1220"
    uid: 7d4a65e8-ace0-4d71-b391-78d97297cbb8
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-releasing-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-releasing-delete: "true"
        name: redhat-pin-releasing
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-releasing-delete: "true"
        name: pin-releasing
        namespace: redhat-pin-releasing
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:45Z"
    generation: 1
    name: addon-pin-releasing
    namespace: pagerduty-operator
    resourceVersion: "1222"
    uid: aac233fa-8e58-466d-8544-ca97a162b5fe
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-releasing: "true"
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
    servicePrefix: pin-releasing
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-releasing
kind: List
