# Only for the shards of an environment that sets clusterAccess: true.
#
# This lets the pipeline and the reconciler read ANY SECRET OF THE SHARD whose name they
# know. Hive keeps each cluster's admin kubeconfig in one, so whoever has either account's
# token is an administrator of every cluster of the shard, and can read its cloud
# credentials too. A role cannot pick Secrets by label, or by a pattern of names.
#
# To grant less, replace the ClusterRoleBinding with a RoleBinding in the namespace of
# each ClusterDeployment.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: scoper-cluster-access}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: scoper-cluster-access}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scoper-cluster-access}
subjects:
  - {kind: ServiceAccount, name: scoper-pipeline, namespace: scoper}
  - {kind: ServiceAccount, name: scoper-reconciler, namespace: scoper}
