# The namespace for records, leases and backups, and four service accounts, each
# with the least that its job needs. Apply it on every shard. See docs/guides/deploy.md.
apiVersion: v1
kind: Namespace
metadata:
  name: scoper
---
# Deploys, migrates, removes and refreshes. For extra resources of other kinds,
# bind a role of your own with get, create, patch and delete.
apiVersion: v1
kind: ServiceAccount
metadata: {name: scoper-pipeline, namespace: scoper}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: scoper-pipeline}
rules:
  - apiGroups: [hive.openshift.io]
    resources: [selectorsyncsets]
    verbs: [get, list, create, update, delete]
  - apiGroups: [hive.openshift.io]
    resources: [clusterdeployments, syncsets]
    verbs: [list]
  - apiGroups: [hiveinternal.openshift.io]
    resources: [clustersyncs]
    verbs: [list]
  - apiGroups: [pagerduty.openshift.io]
    resources: [pagerdutyintegrations]
    verbs: [get, create, patch, delete]
  - apiGroups: [deadmanssnitch.managed.openshift.io]
    resources: [deadmanssnitchintegrations]
    verbs: [get, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: scoper-pipeline}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scoper-pipeline}
subjects: [{kind: ServiceAccount, name: scoper-pipeline, namespace: scoper}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: scoper-pipeline, namespace: scoper}
rules:
  - apiGroups: [scoper.dev]
    resources: [addonrollouts]
    verbs: [get, list, create]
  - apiGroups: [scoper.dev]
    resources: [addonrollouts/status]
    verbs: [update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, delete]
  # Backups.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: scoper-pipeline, namespace: scoper}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scoper-pipeline}
subjects: [{kind: ServiceAccount, name: scoper-pipeline, namespace: scoper}]
---
# Runs scoper reconcile, wherever that is: see reconciler.yaml. It takes the steps that
# a job would, so bind your roles for extra resources to this account too.
apiVersion: v1
kind: ServiceAccount
metadata: {name: scoper-reconciler, namespace: scoper}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: scoper-reconciler}
rules:
  # Migrations and rollbacks delete a set, once Hive will leave its resources alone.
  - apiGroups: [hive.openshift.io]
    resources: [selectorsyncsets]
    verbs: [get, list, create, update, delete]
  - apiGroups: [hive.openshift.io]
    resources: [clusterdeployments, syncsets]
    verbs: [list]
  - apiGroups: [hiveinternal.openshift.io]
    resources: [clustersyncs]
    verbs: [list]
  # A release may add an integration, change it or drop it.
  - apiGroups: [pagerduty.openshift.io]
    resources: [pagerdutyintegrations]
    verbs: [get, create, patch, delete]
  - apiGroups: [deadmanssnitch.managed.openshift.io]
    resources: [deadmanssnitchintegrations]
    verbs: [get, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: scoper-reconciler}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scoper-reconciler}
subjects: [{kind: ServiceAccount, name: scoper-reconciler, namespace: scoper}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: scoper-reconciler, namespace: scoper}
rules:
  # It creates a record only in a dry run, to learn whether the CRD is current.
  - apiGroups: [scoper.dev]
    resources: [addonrollouts]
    verbs: [get, list, create]
  - apiGroups: [scoper.dev]
    resources: [addonrollouts/status]
    verbs: [update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, delete]
  # Backups, healthy renders and the UIDs of a migration.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: scoper-reconciler, namespace: scoper}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scoper-reconciler}
subjects: [{kind: ServiceAccount, name: scoper-reconciler, namespace: scoper}]
---
# Runs scoper status and kubectl get. It cannot read backups, but it can read any
# Secret that is written into a SelectorSyncSet.
apiVersion: v1
kind: ServiceAccount
metadata: {name: scoper-reader, namespace: scoper}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: scoper-reader}
rules:
  - apiGroups: [hive.openshift.io]
    resources: [clusterdeployments, selectorsyncsets]
    verbs: [list]
  - apiGroups: [hiveinternal.openshift.io]
    resources: [clustersyncs]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: scoper-reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scoper-reader}
subjects: [{kind: ServiceAccount, name: scoper-reader, namespace: scoper}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: scoper-reader, namespace: scoper}
rules:
  - apiGroups: [scoper.dev]
    resources: [addonrollouts]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: scoper-reader, namespace: scoper}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scoper-reader}
subjects: [{kind: ServiceAccount, name: scoper-reader, namespace: scoper}]
---
# Writes a record's spec. It may not delete one, as that would erase the status too.
apiVersion: v1
kind: ServiceAccount
metadata: {name: scoper-gitops, namespace: scoper}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: scoper-gitops, namespace: scoper}
rules:
  - apiGroups: [scoper.dev]
    resources: [addonrollouts]
    verbs: [get, list, watch, create, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: scoper-gitops, namespace: scoper}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scoper-gitops}
subjects: [{kind: ServiceAccount, name: scoper-gitops, namespace: scoper}]
