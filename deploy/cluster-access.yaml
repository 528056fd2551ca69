apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: scoper-cluster-access}
rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: scoper-cluster-access}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scoper-cluster-access}
subjects: [{kind: ServiceAccount, name: scoper-pipeline, namespace: scoper}, {kind: ServiceAccount, name: scoper-reconciler, namespace: scoper}]
