apiVersion: v1
items:
- apiVersion: scoper.dev/v1alpha1
  kind: AddonRollout
  metadata:
    creationTimestamp: "2026-12-26T11:06:43Z"
    generation: 1
    name: pin-upserted.stage
    namespace: scoper
    resourceVersion: "1420"
    uid: fb355616-d8b3-4879-b44d-6d34829a039a
  spec:
    addon: pin-upserted
    environment: stage
  status:
    applied:
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-upserted
    - apiVersion: hive.openshift.io/v1
      kind: SelectorSyncSet
      name: addon-pin-upserted-delete
    - apiVersion: pagerduty.openshift.io/v1alpha1
      kind: PagerDutyIntegration
      name: addon-pin-upserted
      namespace: pagerduty-operator
    clusters:
      failed: 0
      pending: 0
      synced: 1
      total: 1
      unreachable: 0
    commit: ae38e4fe17f46a311537f7381c2146431eab1503
    components:
    - health: Healthy
      name: addon-pin-upserted
    - health: Healthy
      name: addon-pin-upserted-delete
    conditions:
    - lastTransitionTime: "2026-12-26T11:07:01Z"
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
    - lastTransitionTime: "2026-12-26T11:06:43Z"
      message: ""
      observedGeneration: 1
      reason: Upserted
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
      commit: 8188ee16b1589f3800d15545e4faf77a60b227af
      phase: Legacy
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:46Z"
    - action: 0-preflight
      commit: 8188ee16b1589f3800d15545e4faf77a60b227af
      phase: Checked
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:50Z"
    - action: 1-upsert
      commit: 8188ee16b1589f3800d15545e4faf77a60b227af
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/1
      result: Succeeded
      time: "2026-12-26T11:06:56Z"
    - action: deploy
      commit: ae38e4fe17f46a311537f7381c2146431eab1503
      phase: Upserted
      pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/2
      result: Succeeded
      time: "2026-12-26T11:07:01Z"
    migration:
      clusters:
      - clusters/pin-upserted-1
      mode: Sync
    observedAt: "2026-12-26T11:07:01Z"
    observedGeneration: 1
    phase: Upserted
    pipeline: https://gitlab.example.com/fleet/addons/-/pipelines/2
    renderDigest: a51fd0c1dc4eb30d13c1e34c5f556b7015f41f7a5e4bbae4646d1e065deda9e4
    schemaVersion: 1
    syncSet:
      contentDigest: f074f994c77b2ed53b3ba37fb514f36dc03a18ea9adac24fc419b147be8ec535
      generation: 3
      name: addon-pin-upserted
      uid: 6f2f7f92-9b4e-446d-9590-30ee5ff4e6d2
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:44Z"
    generation: 3
    name: addon-pin-upserted
    resourceVersion: "1399"
    uid: 6f2f7f92-9b4e-446d-9590-30ee5ff4e6d2
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-upserted: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        annotations:
          openshift.io/node-selector: ""
        labels:
          team: example
        name: redhat-pin-upserted
    - apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata:
        labels:
          team: example
        name: addon-pin-upserted-catalog
        namespace: redhat-pin-upserted
      spec:
        displayName: Example
        image: registry.example.com/addons/index:v2
        publisher: OSD Red Hat Addons
        sourceType: grpc
    - apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata:
        labels:
          team: example
        name: addon-pin-upserted-catalogs
        namespace: redhat-pin-upserted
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
            - addon-pin-upserted-catalog
        policyTypes:
        - Ingress
    - apiVersion: operators.coreos.com/v1alpha2
      kind: OperatorGroup
      metadata:
        labels:
          team: example
        name: redhat-layered-product-og
        namespace: redhat-pin-upserted
      spec:
        targetNamespaces:
        - redhat-pin-upserted
    - apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata:
        labels:
          team: example
        name: addon-pin-upserted
        namespace: redhat-pin-upserted
      spec:
        channel: stable
        config:
          env:
          - name: LEVEL
            value: debug
        name: example
        source: addon-pin-upserted-catalog
        sourceNamespace: redhat-pin-upserted
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          openshift.io/cluster-monitoring: "true"
        name: redhat-monitoring-pin-upserted
    - apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata:
        name: federated-sm-pin-upserted
        namespace: redhat-monitoring-pin-upserted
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
            serverName: prometheus.redhat-pin-upserted.svc
        namespaceSelector:
          matchNames:
          - redhat-pin-upserted
        selector:
          matchLabels:
            app: prometheus
- apiVersion: hive.openshift.io/v1
  kind: SelectorSyncSet
  metadata:
    creationTimestamp: "2026-12-26T11:06:44Z"
    generation: 1
    name: addon-pin-upserted-delete
    resourceVersion: "1209"
    uid: e4b243a1-cc2d-493e-9653-30cbb9c55527
  spec:
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-upserted-delete: "true"
    resourceApplyMode: Upsert
    resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        labels:
          api.openshift.com/addon-pin-upserted-delete: "true"
        name: redhat-pin-upserted
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          api.openshift.com/addon-pin-upserted-delete: "true"
        name: pin-upserted
        namespace: redhat-pin-upserted
- apiVersion: pagerduty.openshift.io/v1alpha1
  kind: PagerDutyIntegration
  metadata:
    creationTimestamp: "2026-12-26T11:06:44Z"
    generation: 1
    name: addon-pin-upserted
    namespace: pagerduty-operator
    resourceVersion: "1212"
    uid: 9950410e-8e63-4077-8aea-9a2b03d3ce51
  spec:
    acknowledgeTimeout: 0
    clusterDeploymentSelector:
      matchLabels:
        api.openshift.com/addon-pin-upserted: "true"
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
    servicePrefix: pin-upserted
    targetSecretRef:
      name: pagerduty
      namespace: redhat-pin-upserted
kind: List
