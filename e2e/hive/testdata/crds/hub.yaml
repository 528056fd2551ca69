# What a Hive shard serves, without schemas. A file in SCOPER_E2E_CRDS replaces the CRD of its name.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: selectorsyncsets.hive.openshift.io}
spec:
  group: hive.openshift.io
  scope: Cluster
  names: {kind: SelectorSyncSet, plural: selectorsyncsets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: syncsets.hive.openshift.io}
spec:
  group: hive.openshift.io
  scope: Namespaced
  names: {kind: SyncSet, plural: syncsets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterdeployments.hive.openshift.io}
spec:
  group: hive.openshift.io
  scope: Namespaced
  names: {kind: ClusterDeployment, plural: clusterdeployments}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clustersyncs.hiveinternal.openshift.io}
spec:
  group: hiveinternal.openshift.io
  scope: Namespaced
  names: {kind: ClusterSync, plural: clustersyncs}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pagerdutyintegrations.pagerduty.openshift.io}
spec:
  group: pagerduty.openshift.io
  scope: Namespaced
  names: {kind: PagerDutyIntegration, plural: pagerdutyintegrations}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: deadmanssnitchintegrations.deadmanssnitch.managed.openshift.io}
spec:
  group: deadmanssnitch.managed.openshift.io
  scope: Namespaced
  names: {kind: DeadmansSnitchIntegration, plural: deadmanssnitchintegrations}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
