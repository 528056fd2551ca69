apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:46Z"
    generation: 1
    name: pin-upserting.stage
    namespace: scoper
    resourceVersion: "1374"
    uid: 3b361d43-dba4-487a-8425-965816072501
  spec:
    addon: pin-upserting
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-upserting
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-upserting-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-upserting
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 1
      total: 1
      unreachable: 0
    commit: 809611f0343d7c2ea4ed7f4212c6c0180e30fa83
    components:
    - health: Healthy
      name: addon-pin-upserting
    - health: Healthy
      name: addon-pin-upserting-delete
    conditions:
    - lastTransitionTime: "2026-12-26T11:06:49Z"
      message: ""
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Deployed
    - lastTransitionTime: "2026-12-26T11:06:49Z"
      message: ""
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-26T11:06:46Z"
      message: ""
      observedGeneration: 1
      reason: Upserting
      status: "False"
      type: Migrated
    - lastTransitionTime: "2026-12-26T11:06:49Z"
      message: ""
      observedGeneration: 1
      reason: Succeeded
      status: "False"
      type: Blocked
    health: Healthy
    history:
    - action: deploy
      commit: 809611f0343d7c2ea4ed7f4212c6c0180e30fa83
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:49Z"
    - action: 0-preflight
      commit: 809611f0343d7c2ea4ed7f4212c6c0180e30fa83
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:53Z"
    migration:
      clusters:
      - clusters/pin-upserting-1
      mode: Sync
    observedAt: "2026-12-26T11:06:53Z"
    observedGeneration: 1
    phase: Upserting
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
    renderDigest: 441e2df0bf20a2566bbd0ab5ab96f260b506608839bb1a30c0aac06007806e36
    schemaVersion: 1
    syncSet:
      contentDigest: 2be21609a3f1c80907e7f1c257ae72a2c67cc322e97214192f28307eb57e97f0
      generation: 1
      name: addon-pin-upserting
      uid: b85409c0-3d4f-495b-a457-7ff16ff6498c
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:47Z"
    generation: 2
    name: addon-pin-upserting
    resourceVersion: "1377"
    uid: b85409c0-3d4f-495b-a457-7ff16ff6498c
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-upserting: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        annotations:
          openshift.io/node-selector: ""
        labels:
          team: example
        name: redhat-pin-upserting
    - apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata:
        labels:
          team: example
        name: addon-pin-upserting-catalog
        namespace: redhat-pin-upserting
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
        name: addon-pin-upserting-catalogs
        namespace: redhat-pin-upserting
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
            - addon-pin-upserting-catalog
        policyTypes:
        - Ingress
    - apiVersion: operators.coreos.com/v1alpha2
      kind: OperatorGroup
      metadata:
        labels:
          team: example
        name: redhat-layered-product-og
        namespace: redhat-pin-upserting
      spec:
        targetNamespaces:
        - redhat-pin-upserting
    - apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata:
        labels:
          team: example
        name: addon-pin-upserting
        namespace: redhat-pin-upserting
      spec:
        channel: stable
        config:
          env:
          - name: LEVEL
            value: debug
        name: example
        source: addon-pin-upserting-catalog
        sourceNamespace: redhat-pin-upserting
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          openshift.io/cluster-monitoring: "true"
        name: redhat-monitoring-pin-upserting
    - apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata:
        name: federated-sm-pin-upserting
        namespace: redhat-monitoring-pin-upserting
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
            serverName: prometheus.redhat-pin-upserting.svc
        namespaceSelector:
          matchNames:
          - redhat-pin-upserting
        selector:
          matchLabels:
            app: prometheus
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:47Z"
    generation: 1
    name: addon-pin-upserting-delete
    resourceVersion: "1264"
    uid: 6cf5dc71-4780-4e49-8779-2d4f4744ee1a
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-upserting-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-upserting-delete: "true"
        name: redhat-pin-upserting
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-upserting-delete: "true"
        name: pin-upserting
        namespace: redhat-pin-upserting
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:47Z"
    generation: 1
    name: addon-pin-upserting
    namespace: pagerduty-operator
    resourceVersion: "1266"
    uid: f9ee2b21-0775-4a8e-a28d-30fe328dde3c
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-upserting: "true"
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
    servicePrefix: pin-upserting
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-upserting
kind: List
