package admissiontest

import "slices"

// Update is a change from one valid object to another.
type Update struct {
	Before Manifest
	After  Manifest
	// Field is the one field for which a cluster rejects the update, or empty if it accepts it.
	Field string
	// Live is what a real cluster's controllers add to Before, if that matters. It has no kind.
	Live Manifest
}

// ExpandableClass names a StorageClass that the claims of Updates need.
const ExpandableClass = "expandable"

func allowed(before, after Manifest) Update { return Update{Before: before, After: after} }

func refused(field string, before, after Manifest) Update {
	return Update{Before: before, After: after, Field: field}
}

func (u Update) withLive(fields Manifest) Update {
	u.Live = fields
	return u
}

// Updates returns updates that a cluster accepts, and others that it rejects as invalid.
func Updates() []Update {
	return slices.Concat(dataUpdates(), claimUpdates(), serviceUpdates(), workloadUpdates(), jobUpdates(), otherUpdates())
}

func dataUpdates() []Update {
	const frozen = "immutable: true, data: {a: YQ==}"

	return []Update{
		allowed(secret("data: {a: YQ==}"), secret("data: {a: Yg==}, type: Opaque, immutable: true")),
		allowed(secret(frozen), secret(frozen).withMetadata("name: NAME, labels: {a: b}")),
		allowed(secret(frozen), secret("immutable: true, stringData: {a: a}")),
		refused("type", secret(""), secret("type: example.test/own")),
		refused("type", secret("type: example.test/own"), secret("")),
		refused("data", secret(frozen), secret("immutable: true, data: {a: Yg==}")),
		refused("immutable", secret(frozen), secret("data: {a: YQ==}")),

		allowed(configMap("data: {a: b}, immutable: false"), configMap(frozen)),
		allowed(configMap("immutable: true"), configMap("immutable: true, data: {}")),
		refused("data", configMap(frozen), configMap("immutable: true")),
		refused("binaryData", configMap(frozen), configMap(frozen+", binaryData: {b: YQ==}")),
		refused("immutable", configMap(frozen), configMap(frozen+", immutable: false")),
	}
}

func claimUpdates() []Update {
	const bound = "spec: {volumeName: disk}, status: {phase: Bound, capacity: {storage: 1Gi}}"
	classed := func(fields string) Manifest { return claim(flow("storageClassName: "+ExpandableClass, fields)) }
	before := classed("")

	updates := []Update{
		allowed(before, classed("resources: {requests: {storage: 2Gi}}")),
		allowed(before, classed("resources: {requests: {storage: 1024Mi}}, volumeMode: Filesystem")),
		refused("spec.resources.requests.storage", before, classed("resources: {requests: {storage: 1Mi}}")),
		refused("spec.resources.limits", before, classed("resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}")),
		refused("spec.accessModes", before, classed("accessModes: [ReadWriteMany]")),
		refused("spec.storageClassName", before, classed("storageClassName: other")),
		refused("spec.storageClassName", before, claim("")),
		refused("spec.volumeMode", before, classed("volumeMode: Block")),
		refused("spec.volumeName", before, classed("volumeName: other")),
		refused("spec.selector", before, classed("selector: {matchLabels: {a: b}}")),
		refused("spec.dataSource", before, classed("dataSource: {kind: PersistentVolumeClaim, name: a}")),
		refused("spec.dataSourceRef", before, classed("dataSourceRef: {kind: PersistentVolumeClaim, name: a}")),
	}
	for i := range updates {
		updates[i].Live = bound
	}

	// The cluster has filled in its default class.
	defaulted := refused("spec.storageClassName", claim(""), before).withLive("spec: {storageClassName: standard}")
	return append(updates, defaulted)
}

func serviceUpdates() []Update {
	const (
		external = "type: ExternalName, externalName: example.test"
		local    = "type: LoadBalancer, externalTrafficPolicy: Local"
	)

	return []Update{
		allowed(service(""), service("type: NodePort, ports: [{port: 81}], selector: {a: b}")),
		allowed(service("type: LoadBalancer"), service("")),
		allowed(service("clusterIP: 10.0.0.10"), service("")),
		allowed(service("clusterIP: None"), service("")),
		allowed(service("clusterIP: None"), service(external)),
		allowed(service(external), service("clusterIP: None")),
		allowed(service(""), service("type: LoadBalancer, loadBalancerClass: example.test/a")),
		allowed(service("type: LoadBalancer"), service(local+", healthCheckNodePort: 30010")),
		refused("spec.clusterIP", service(""), service("clusterIP: None")),
		refused("spec.clusterIP", service(""), service("clusterIP: 10.0.0.11")),
		refused("spec.clusterIP", service("clusterIP: 10.0.0.12"), service("clusterIP: 10.0.0.13")),
		refused("spec.clusterIP", service("clusterIP: None"), service("type: NodePort")),
		refused("spec.loadBalancerClass",
			service("type: LoadBalancer"), service("type: LoadBalancer, loadBalancerClass: example.test/a")),
		refused("spec.healthCheckNodePort", service(local), service(local+", healthCheckNodePort: 30011")),
	}
}

func workloadUpdates() []Update {
	const narrower = "selector: {matchLabels: {app: a, tier: b}}"
	newImage := template(containers("image: b"))
	claims := func(outer, inner string) Manifest {
		return statefulSet("volumeClaimTemplates: [{" + flow("metadata: {name: data}", spec(claimFields, inner), outer) + "}]")
	}

	return []Update{
		allowed(deployment(""), deployment(newImage+", replicas: 3")),
		allowed(deployment(""), deployment("selector: {matchLabels: {app: a}, matchExpressions: []}")),
		refused("spec.selector", deployment(""), deployment(narrower)),
		refused("spec.selector", controller("DaemonSet", ""), controller("DaemonSet", narrower)),
		refused("spec.selector", controller("ReplicaSet", ""), controller("ReplicaSet", narrower)),

		allowed(statefulSet(""), statefulSet(newImage+", replicas: 3, podManagementPolicy: OrderedReady, minReadySeconds: 1")),
		allowed(statefulSet(""), statefulSet("revisionHistoryLimit: 3")),
		allowed(claims("", ""), claims("apiVersion: v1, kind: PersistentVolumeClaim", "volumeMode: Filesystem")),
		refused("spec.selector", statefulSet(""), statefulSet(narrower)),
		refused("spec.serviceName", statefulSet("serviceName: a"), statefulSet("serviceName: b")),
		refused("spec.podManagementPolicy", statefulSet(""), statefulSet("podManagementPolicy: Parallel")),
		refused("spec.volumeClaimTemplates", statefulSet(""), claims("", "")),
		refused("spec.volumeClaimTemplates", claims("", ""), claims("", "resources: {requests: {storage: 2Gi}}")),

		allowed(pod("automountServiceAccountToken: false"),
			pod("automountServiceAccountToken: false, activeDeadlineSeconds: 9, "+containers("image: b"))),
		refused("spec", pod(""), pod("hostname: a")),
	}
}

func jobUpdates() []Update {
	const (
		indexed = "completionMode: Indexed, completions: 2, parallelism: 2"
		manual  = "manualSelector: true, selector: {matchLabels: {app: a}}"
	)

	return []Update{
		allowed(job(""), job("parallelism: 2, backoffLimit: 1, suspend: true, completionMode: NonIndexed")),
		allowed(job(""), job("completions: 1")),
		allowed(job(indexed), job(indexed+", completions: 3, parallelism: 3")),
		refused("spec.template", job(""), job(template("restartPolicy: Never, "+containers("image: b")))),
		refused("spec.selector", job(manual), job(manual+", selector: {matchLabels: {tier: b}}")),
		refused("spec.completions", job(""), job("completions: 2")),
		refused("spec.completions", job("parallelism: 2"), job("parallelism: 2, completions: 1")),
		refused("spec.completions", job(indexed), job(indexed+", completions: 3")),
		refused("spec.completionMode", job("completions: 2, parallelism: 2"), job(indexed)),
		refused("spec.backoffLimitPerIndex", job(indexed), job(indexed+", backoffLimitPerIndex: 1")),
		refused("spec.successPolicy", job(indexed), job(indexed+", successPolicy: {rules: [{succeededCount: 1}]}")),
		refused("spec.managedBy", job(""), job("managedBy: example.test/queue")),
		refused("spec.podFailurePolicy",
			job(""), job("podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1]}}]}")),

		allowed(cronJob(""), cronJob("jobTemplate: {"+spec(template("restartPolicy: OnFailure"))+"}")),
	}
}

func otherUpdates() []Update {
	const established = "status: {conditions: [{type: Established, status: 'True'}]}"
	twoVersions := crd(versions(version("storage: false"), version("name: v2")))

	return []Update{
		allowed(binding("RoleBinding", ""), binding("RoleBinding", "subjects: [{kind: User, name: a}]")),
		allowed(binding("RoleBinding", ""),
			binding("RoleBinding", "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}")),
		refused("roleRef", binding("RoleBinding", ""), binding("RoleBinding", "roleRef: {kind: Role, name: view}")),
		refused("roleRef",
			binding("ClusterRoleBinding", ""), binding("ClusterRoleBinding", "roleRef: {kind: ClusterRole, name: edit}")),

		allowed(crd(""), twoVersions),
		allowed(crd(""), crd("names: {kind: Widget, plural: widgets, shortNames: [wg]}")).withLive(established),
		refused("spec.scope", crd(""), crd("scope: Cluster")).withLive(established),
		refused("spec.names.kind", crd(""), crd("names: {kind: Gadget, plural: widgets}")).withLive(established),
		refused("spec.versions", crd(""), crd(versions(version("name: v2")))),
		refused("spec.versions", twoVersions, crd(versions(version("name: v2")))).withLive("status: {storedVersions: [v1, v2]}"),

		allowed(quota("scopes: [BestEffort, Terminating]"), quota("scopes: [Terminating, BestEffort], hard: {pods: 1}")),
		refused("spec.scopes", quota(""), quota("scopes: [BestEffort]")),

		allowed(priorityClass(""), priorityClass("description: a, preemptionPolicy: PreemptLowerPriority")),
		refused("value", priorityClass(""), priorityClass("value: 2")),
		refused("preemptionPolicy", priorityClass(""), priorityClass("preemptionPolicy: Never")),

		allowed(storageClass(""), storageClass("allowVolumeExpansion: true, reclaimPolicy: Delete, volumeBindingMode: Immediate")),
		refused("provisioner", storageClass(""), storageClass("provisioner: example.test/tape")),
		refused("parameters", storageClass(""), storageClass("parameters: {a: b}")),
		refused("reclaimPolicy", storageClass(""), storageClass("reclaimPolicy: Retain")),
		refused("volumeBindingMode", storageClass(""), storageClass("volumeBindingMode: WaitForFirstConsumer")),

		allowed(namespace(""), namespace("").withMetadata("name: NAME, labels: {a: b}")),
		allowed(policy(""), policy("podSelector: {matchLabels: {a: b}}")),
		allowed(budget(""), budget("selector: {matchLabels: {a: b}}")),
		allowed(subscription(""), subscription("name: b, source: c")),
		allowed(catalog(""), catalog("sourceType: configmap")),
	}
}
