apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:12Z"
    generation: 1
    name: pin-legacy.stage
    namespace: scoper
    resourceVersion: "809"
    uid: feb19709-a1fe-4754-a680-a4a517dcc04a
  spec:
    addon: pin-legacy
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-legacy
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-legacy-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-legacy
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 1
      total: 1
      unreachable: 0
    commit: 5bcef143fd5fa4496f33dfd10204bbedaedae661
    components:
    - health: Healthy
      name: addon-pin-legacy
    - health: Healthy
      name: addon-pin-legacy-delete
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:14Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:14Z"
      message: ""
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:12Z"
      message: ""
      observedGeneration: 1
      reason: Legacy
      status: "False"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:14Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Healthy
    history:
    - action: deploy
      commit: 5bcef143fd5fa4496f33dfd10204bbedaedae661
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:14Z"
    observedAt: "2026-12-26T11:06:14Z"
    observedGeneration: 1
    phase: Legacy
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: 7439612765ac2d6873db1782ec33dbe0949e4c2821568f5aa7bfae109ecaec79
    schemaVersion: 1
    syncSet:
      contentDigest: b8c6567085c4382c8df167cc287bbc6a99f760ab21178990348a040e5a0ce4b4
      generation: 1
      name: addon-pin-legacy
      uid: 355a50bb-a836-47b4-8dcf-e154877fd7be
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:13Z"
    generation: 1
    name: addon-pin-legacy
    resourceVersion: "773"
    uid: 355a50bb-a836-47b4-8dcf-e154877fd7be
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-legacy: "true"
    resourceApplyMode: Sync
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        annotations:
          openshift.io/node-selector: ""
        labels:
          team: example
        name: redhat-pin-legacy
    - apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata:
        labels:
          team: example
        name: addon-pin-legacy-catalog
        namespace: redhat-pin-legacy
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
        name: addon-pin-legacy-catalogs
        namespace: redhat-pin-legacy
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
            - addon-pin-legacy-catalog
        policyTypes:
        - Ingress
    - apiVersion: operators.coreos.com/v1alpha2
      kind: OperatorGroup
      metadata:
        labels:
          team: example
        name: redhat-layered-product-og
        namespace: redhat-pin-legacy
      spec:
        targetNamespaces:
        - redhat-pin-legacy
    - apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata:
        labels:
          team: example
        name: addon-pin-legacy
        namespace: redhat-pin-legacy
      spec:
        channel: stable
        config:
          env:
          - name: LEVEL
            value: debug
        name: example
        source: addon-pin-legacy-catalog
        sourceNamespace: redhat-pin-legacy
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          openshift.io/cluster-monitoring: "true"
        name: redhat-monitoring-pin-legacy
    - apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata:
        name: federated-sm-pin-legacy
        namespace: redhat-monitoring-pin-legacy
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
            serverName: prometheus.redhat-pin-legacy.svc
        namespaceSelector:
          matchNames:
          - redhat-pin-legacy
        selector:
          matchLabels:
            app: prometheus
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:13Z"
    generation: 1
    name: addon-pin-legacy-delete
    resourceVersion: "777"
    uid: 2b243888-5140-4bef-9535-094267fc7f98
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-legacy-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-legacy-delete: "true"
        name: redhat-pin-legacy
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-legacy-delete: "true"
        name: pin-legacy
        namespace: redhat-pin-legacy
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:13Z"
    generation: 1
    name: addon-pin-legacy
    namespace: pagerduty-operator
    resourceVersion: "783"
    uid: 7b0f3cb5-b77a-4fc6-a3d9-d2628c577da5
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-legacy: "true"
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
    servicePrefix: pin-legacy
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-legacy
kind: List
