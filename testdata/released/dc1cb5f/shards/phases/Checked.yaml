apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:50Z"
    generation: 1
    name: pin-checked.stage
    namespace: scoper
    resourceVersion: "1379"
    uid: a9a4edb8-1744-4a4a-8643-615af7c6d2c9
  spec:
    addon: pin-checked
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-checked
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-checked-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-checked
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 1
      total: 1
      unreachable: 0
    commit: aad6fd0daea28459e2334a4ae14f177048cffad1
    components:
    - health: Healthy
      name: addon-pin-checked
    - health: Healthy
      name: addon-pin-checked-delete
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:52Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:53Z"
      message: ""
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:51Z"
      message: ""
      observedGeneration: 1
      reason: Checked
      status: "False"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:53Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Healthy
    history:
    - action: deploy
      commit: aad6fd0daea28459e2334a4ae14f177048cffad1
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:53Z"
    - action: 0-preflight
      commit: aad6fd0daea28459e2334a4ae14f177048cffad1
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:57Z"
    observedAt: "2026-12-26T11:06:57Z"
    observedGeneration: 1
    phase: Checked
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: 8c3e52f0a100edf4c9e6885e22f809243911e0442bd464a6217a273d15025398
    schemaVersion: 1
    syncSet:
      contentDigest: fc8972ae66cb871fdc88a859482d4fe6a78b7f21bbabd838d0a09cfa34c73546
      generation: 1
      name: addon-pin-checked
      uid: 05942242-b8f1-490d-b95e-9029478b7b4a
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:51Z"
    generation: 1
    name: addon-pin-checked
    resourceVersion: "1317"
    uid: 05942242-b8f1-490d-b95e-9029478b7b4a
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-checked: "true"
    resourceApplyMode: Sync
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        annotations:
          openshift.io/node-selector: ""
        labels:
          team: example
        name: redhat-pin-checked
    - apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata:
        labels:
          team: example
        name: addon-pin-checked-catalog
        namespace: redhat-pin-checked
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
        name: addon-pin-checked-catalogs
        namespace: redhat-pin-checked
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
            - addon-pin-checked-catalog
        policyTypes:
        - Ingress
    - apiVersion: operators.coreos.com/v1alpha2
      kind: OperatorGroup
      metadata:
        labels:
          team: example
        name: redhat-layered-product-og
        namespace: redhat-pin-checked
      spec:
        targetNamespaces:
        - redhat-pin-checked
    - apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata:
        labels:
          team: example
        name: addon-pin-checked
        namespace: redhat-pin-checked
      spec:
        channel: stable
        config:
          env:
          - name: LEVEL
            value: debug
        name: example
        source: addon-pin-checked-catalog
        sourceNamespace: redhat-pin-checked
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          openshift.io/cluster-monitoring: "true"
        name: redhat-monitoring-pin-checked
    - apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata:
        name: federated-sm-pin-checked
        namespace: redhat-monitoring-pin-checked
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
            serverName: prometheus.redhat-pin-checked.svc
        namespaceSelector:
          matchNames:
          - redhat-pin-checked
        selector:
          matchLabels:
            app: prometheus
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:51Z"
    generation: 1
    name: addon-pin-checked-delete
    resourceVersion: "1318"
    uid: 906ad32b-28c8-4ddd-8d45-d6d438b2188a
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-checked-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-checked-delete: "true"
        name: redhat-pin-checked
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-checked-delete: "true"
        name: pin-checked
        namespace: redhat-pin-checked
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:51Z"
    generation: 1
    name: addon-pin-checked
    namespace: pagerduty-operator
    resourceVersion: "1319"
    uid: 0669d58d-86ec-4ba3-9efd-2e446dbd8e71
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-checked: "true"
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
    servicePrefix: pin-checked
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-checked
kind: List
