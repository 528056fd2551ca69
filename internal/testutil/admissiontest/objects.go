package admissiontest

import "slices"

// Case is an object that is sent to a cluster.
type Case struct {
	Manifest Manifest
	// Field is the one field for which the object is rejected, or empty if it is accepted.
	Field string
}

func accepted(manifest Manifest) Case { return Case{Manifest: manifest} }

func rejected(field string, manifest Manifest) Case { return Case{Manifest: manifest, Field: field} }

// Cases returns valid and invalid objects of every kind that has rules.
func Cases() []Case {
	return slices.Concat(
		nameCases(), metadataCases(), typeCases(), secretCases(), configMapCases(), namespaceCases(),
		policyCases(), serviceCases(), rbacCases(), claimCases(), containerCases(), workloadCases(),
		crdCases(), olmCases(),
	)
}

// nameCases tries the same names and finalizer on each kind.
func nameCases() []Case {
	const (
		digit  = "1st"
		dotted = "a.b"
		colon  = "system:A"
	)
	long := letters(64)
	tooLong := letters(254)
	all := []string{digit, dotted, long, colon, tooLong, "a%b"}

	subdomain := []string{digit, dotted, long}
	pathSegment := []string{digit, dotted, long, colon, tooLong}
	kinds := []struct {
		manifest       Manifest
		names          []string
		plainFinalizer bool
	}{
		{manifest: namespace(""), names: []string{digit}},
		{manifest: statefulSet(""), names: []string{digit}},
		{manifest: service("")},
		{manifest: job(""), names: []string{digit, dotted}},
		{manifest: cronJob(""), names: []string{digit, dotted}},
		{manifest: secret(""), names: subdomain},
		{manifest: configMap(""), names: subdomain},
		{manifest: policy(""), names: subdomain},
		{manifest: claim(""), names: subdomain},
		{manifest: pod(""), names: subdomain},
		{manifest: quota(""), names: subdomain},
		{manifest: deployment(""), names: subdomain},
		{manifest: controller("DaemonSet", ""), names: subdomain},
		{manifest: controller("ReplicaSet", ""), names: subdomain},
		{manifest: priorityClass(""), names: subdomain},
		{manifest: storageClass(""), names: subdomain},
		{manifest: object("v1", "ServiceAccount", ""), names: subdomain},
		{manifest: object("v1", "LimitRange", ""), names: subdomain},
		{manifest: rbac("Role", ""), names: pathSegment},
		{manifest: rbac("ClusterRole", ""), names: pathSegment},
		{manifest: binding("RoleBinding", ""), names: pathSegment},
		{manifest: binding("ClusterRoleBinding", ""), names: pathSegment},
		{manifest: budget(""), names: pathSegment, plainFinalizer: true},
		{manifest: catalog(""), names: subdomain, plainFinalizer: true},
		{manifest: subscription(""), names: subdomain, plainFinalizer: true},
		{manifest: operatorGroup("v1", ""), names: subdomain, plainFinalizer: true},
		{manifest: operatorGroup("v1alpha2", ""), names: subdomain, plainFinalizer: true},
	}

	var cases []Case
	for _, kind := range kinds {
		cases = append(cases, accepted(kind.manifest))

		for _, name := range all {
			if slices.Contains(kind.names, name) {
				cases = append(cases, accepted(kind.manifest.named(name)))
			} else {
				cases = append(cases, rejected("metadata.name", kind.manifest.named(name)))
			}
		}

		finalized := kind.manifest.withMetadata("name: a, finalizers: [keep]")
		if kind.plainFinalizer {
			cases = append(cases, accepted(finalized))
		} else {
			cases = append(cases, rejected("metadata.finalizers[0]", finalized))
		}
	}
	return cases
}

func metadataCases() []Case {
	with := func(fields string) Manifest { return configMap("").withMetadata("name: a, " + fields) }
	lease := object("coordination.k8s.io/v1", "Lease", "")

	return []Case{
		accepted(configMap("").withMetadata("generateName: a-")),
		rejected("metadata.name", configMap("").withMetadata("")),
		accepted(rbac("ClusterRole", "").withMetadata("name: a, namespace: Not_One")),
		accepted(with("labels: {example.test/a: '', b: null, c: " + letters(63) + "}")),
		rejected("metadata.labels[a]", with("labels: {a: "+letters(64)+"}")),
		rejected("metadata.labels[a]", with("labels: {a: b/c}")),
		rejected("metadata.labels[Example.test/a]", with("labels: {Example.test/a: b}")),
		accepted(with("annotations: {Example.test/a: 'any: text'}")),
		rejected("metadata.annotations[a b]", with("annotations: {a b: c}")),
		accepted(with("annotations: {a: " + letters(256<<10-1) + "}")),
		rejected("metadata.annotations", with("annotations: {a: "+letters(256<<10)+"}")),
		accepted(with("finalizers: [example.test/keep, orphan]")),
		rejected("metadata.finalizers", with("finalizers: [a/b/c]")),
		accepted(with("ownerReferences: [{apiVersion: v1, kind: Secret, name: a, uid: b}]")),
		rejected("metadata.ownerReferences.uid", with("ownerReferences: [{apiVersion: v1, kind: Secret, name: a}]")),
		accepted(with("creationTimestamp: null, generation: 7, unknown: 1")),

		// A kind without rules of its own.
		accepted(lease),
		rejected("metadata.name", lease.named("..")),
		rejected("metadata.labels[a]", lease.withMetadata("name: a, labels: {a: b/c}")),
	}
}

func typeCases() []Case {
	return []Case{
		accepted(configMap("unknown: {a: 1}, Data: 1, data: null")),
		accepted(deployment("replicas: 2.0, unknown: true")),
		rejected("metadata.labels.a", configMap("").withMetadata("name: a, labels: {a: true}")),
		rejected("metadata.annotations.a", catalog("").withMetadata("name: a, annotations: {a: 1}")),
		rejected("data.a", configMap("data: {a: 1, b: text}")),
		rejected("data.a", configMap("data: {a: {b: c}}")),
		rejected("data", configMap("data: [a]")),
		rejected("immutable", configMap("immutable: 'true'")),
		rejected("spec.replicas", deployment("replicas: '2'")),
		rejected("spec.replicas", deployment("replicas: 1.5")),
		rejected("spec.ports", service("ports: {port: 80}")),
		rejected("spec.ports[1].port", service("ports: [{name: a, port: 80}, {name: b, port: http}]")),
		rejected("spec.hard.pods", quota("hard: {pods: many}")),
		rejected("secrets[0]", object("v1", "ServiceAccount", "secrets: [a]")),
	}
}

func secretCases() []Case {
	typed := func(name, fields string) Manifest { return secret(flow("type: kubernetes.io/"+name, fields)) }

	return []Case{
		accepted(secret("data: {a.b_C-1: YQ==, empty: '', none: null}, stringData: {b: text}")),
		accepted(secret(`data: {a: "YWJj\nZGVm\n"}`)),
		accepted(secret("type: example.test/own")),
		rejected("data.a", secret("data: {a: not base64}")),
		rejected("data.a", secret("data: {a: YQ}")),
		rejected("data.a", secret("data: {a: 1234}")),
		rejected("stringData.a", secret("stringData: {a: 1234}")),
		rejected("data[a/b]", secret("data: {a/b: YQ==}")),
		rejected("stringData[..]", secret("stringData: {..: a}")),
		accepted(secret("stringData: {a: " + letters(1<<20) + "}")),
		rejected("data", secret("data: {b: YQ==}, stringData: {a: "+letters(1<<20)+"}")),

		accepted(typed("dockerconfigjson", "data: {.dockerconfigjson: e30=}")),
		accepted(typed("dockerconfigjson", "stringData: {.dockerconfigjson: 'null'}")),
		accepted(typed("dockerconfigjson", "data: {.dockerconfigjson: YQ==}, stringData: {.dockerconfigjson: '{}'}")),
		rejected("data[.dockerconfigjson]", typed("dockerconfigjson", "data: {.dockerconfigjson: bm90IEpTT04=}")),
		rejected("data[.dockerconfigjson]", typed("dockerconfigjson", "data: {.dockerconfigjson: ''}")),
		rejected("stringData[.dockerconfigjson]", typed("dockerconfigjson", "stringData: {.dockerconfigjson: '[]'}")),
		rejected("type", typed("dockerconfigjson", "data: {.dockercfg: e30=}")),
		accepted(typed("dockercfg", "data: {.dockercfg: e30=}")),
		rejected("data[.dockercfg]", typed("dockercfg", "data: {.dockercfg: YQ==}")),
		rejected("type", typed("dockercfg", "")),
		accepted(typed("basic-auth", "stringData: {username: ''}")),
		accepted(typed("basic-auth", "stringData: {password: a}")),
		rejected("type", typed("basic-auth", "stringData: {user: a}")),
		accepted(typed("ssh-auth", "stringData: {ssh-privatekey: a}")),
		rejected("type", typed("ssh-auth", "stringData: {ssh-privatekey: ''}")),
		accepted(typed("tls", "stringData: {tls.crt: '', tls.key: ''}")),
		rejected("type", typed("tls", "stringData: {tls.crt: a}")),
		rejected("type", typed("tls", "stringData: {tls.key: a}")),
		accepted(typed("service-account-token", "metadata: {name: a, annotations: {kubernetes.io/service-account.name: a}}")),
		rejected("type", typed("service-account-token", "")),
		accepted(secret("type: bootstrap.kubernetes.io/token")),
	}
}

func configMapCases() []Case {
	return []Case{
		accepted(configMap("data: {a.yaml: text}, binaryData: {b: YQ==}")),
		rejected("data[a b]", configMap("data: {a b: c}")),
		rejected("binaryData[a:b]", configMap("binaryData: {'a:b': YQ==}")),
		rejected("binaryData.a", configMap("binaryData: {a: '%'}")),
		rejected("binaryData[a]", configMap("data: {a: b}, binaryData: {a: YQ==}")),
		accepted(configMap("data: {a: " + letters(1<<20) + "}")),
		rejected("data", configMap("binaryData: {b: YQ==}, data: {a: "+letters(1<<20)+"}")),
	}
}

func namespaceCases() []Case {
	security := func(setting, value string) Manifest {
		return namespace("").withMetadata("name: a, labels: {pod-security.kubernetes.io/" + setting + ": '" + value + "'}")
	}
	label := func(setting string) string { return "metadata.labels[pod-security.kubernetes.io/" + setting + "]" }

	return []Case{
		accepted(namespace(spec("finalizers: [kubernetes, example.test/a]"))),
		rejected("spec.finalizers[0]", namespace(spec("finalizers: [keep]"))),
		accepted(security("enforce", "privileged")),
		accepted(security("audit", "baseline")),
		accepted(security("warn", "restricted")),
		accepted(security("enforce-version", "latest")),
		accepted(security("warn-version", "v1.99")),
		accepted(security("other", "anything")),
		rejected(label("enforce"), security("enforce", "Privileged")),
		rejected(label("audit"), security("audit", "")),
		rejected(label("warn"), security("warn", "true")),
		rejected(label("enforce-version"), security("enforce-version", "1.31")),
		rejected(label("audit-version"), security("audit-version", "v1.31.0")),
		rejected(label("warn-version"), security("warn-version", "v1.01")),
	}
}

func policyCases() []Case {
	const (
		expression = "spec.podSelector.matchExpressions[0]"
		firstPort  = "spec.ingress[0].ports[0]"
		firstPeer  = "spec.egress[0].to[0]"
	)
	selecting := func(fields string) Manifest { return policy("podSelector: {matchExpressions: [{" + fields + "}]}") }
	port := func(fields string) Manifest { return policy("ingress: [{ports: [{" + fields + "}]}]") }
	peer := func(fields string) Manifest { return policy("egress: [{to: [{" + fields + "}]}]") }

	return []Case{
		accepted(selecting("key: olm.catalogSource, operator: In, values: [a, " + letters(63) + "]")),
		rejected(expression+".values[1]", selecting("key: olm.catalogSource, operator: In, values: [a, "+letters(64)+"]")),
		rejected(expression+".values", selecting("key: a, operator: In")),
		rejected(expression+".values", selecting("key: a, operator: Exists, values: [b]")),
		rejected(expression+".operator", selecting("key: a, operator: Is")),
		rejected(expression+".key", selecting("key: a b, operator: Exists")),
		rejected("spec.podSelector.matchLabels[a]", policy("podSelector: {matchLabels: {a: b/c}}")),

		accepted(port("")),
		accepted(port("port: grpc, protocol: SCTP")),
		accepted(port("port: 80, endPort: 80")),
		rejected(firstPort+".port", port("port: 0")),
		rejected(firstPort+".port", port("port: 65536")),
		rejected(firstPort+".port", port("port: '80'")),
		rejected(firstPort+".protocol", port("protocol: tcp")),
		rejected(firstPort+".protocol", port("protocol: ''")),
		rejected(firstPort+".endPort", port("endPort: 80")),
		rejected(firstPort+".endPort", port("port: http, endPort: 80")),
		rejected(firstPort+".endPort", port("port: 81, endPort: 80")),
		rejected(firstPort+".endPort", port("port: 81, endPort: 65536")),
		rejected("spec.egress[0].ports[0].port", policy("egress: [{ports: [{port: -1}]}]")),

		accepted(peer("podSelector: {}, namespaceSelector: {}")),
		accepted(peer("ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.128/25]}")),
		accepted(peer("ipBlock: {cidr: 192.000.2.1/24}")),
		accepted(peer("ipBlock: {cidr: '2001:db8::/32'}")),
		rejected(firstPeer, peer("")),
		rejected(firstPeer, peer("podSelector: {}, ipBlock: {cidr: 192.0.2.0/24}")),
		rejected(firstPeer+".namespaceSelector.matchLabels[a]", peer("namespaceSelector: {matchLabels: {a: '-'}}")),
		rejected(firstPeer+".ipBlock.cidr", peer("ipBlock: {cidr: 192.0.2.1}")),
		rejected(firstPeer+".ipBlock.except[0]", peer("ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/24]}")),
		rejected(firstPeer+".ipBlock.except[0]", peer("ipBlock: {cidr: 192.0.2.0/24, except: [198.51.100.0/25]}")),
		rejected(firstPeer+".ipBlock.except[0]", peer("ipBlock: {cidr: 192.0.2.0/24, except: [a]}")),
		rejected("spec.ingress[0].from[0]", policy("ingress: [{from: [{podselector: {}}]}]")),

		accepted(policy("policyTypes: [Egress, Egress]")),
		rejected("spec.policyTypes[0]", policy("policyTypes: [ingress]")),
		rejected("spec.policyTypes", policy("policyTypes: [Ingress, Egress, Ingress]")),
	}
}

func serviceCases() []Case {
	return []Case{
		accepted(service("ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP, targetPort: dns}]")),
		accepted(service("ports: [{port: 80, targetPort: 0, protocol: ''}]")),
		accepted(service("ports: [{port: 80, targetPort: ''}]")),
		accepted(service("ports: [], clusterIP: None")),
		accepted(service("ports: [], type: ExternalName, externalName: example.test.")),
		accepted(service("type: NodePort, ports: [{port: 80, nodePort: 30080}]")),
		accepted(service("type: LoadBalancer, sessionAffinity: ClientIP")),
		accepted(service("clusterIP: 10.0.0.9")),
		rejected("spec.ports", service("ports: []")),
		rejected("spec.ports[0].port", service("ports: [{targetPort: 80}]")),
		rejected("spec.ports[0].name", service("ports: [{name: HTTP, port: 80}]")),
		rejected("spec.ports[1].name", service("ports: [{name: a, port: 80}, {port: 81}]")),
		rejected("spec.ports[1].name", service("ports: [{name: a, port: 80}, {name: a, port: 81}]")),
		rejected("spec.ports[1].port", service("ports: [{name: a, port: 80}, {name: b, port: 80, protocol: TCP}]")),
		rejected("spec.ports[0].protocol", service("ports: [{port: 80, protocol: HTTP}]")),
		rejected("spec.ports[0].targetPort", service("ports: [{port: 80, targetPort: '8080'}]")),
		rejected("spec.ports[0].nodePort", service("ports: [{port: 80, nodePort: 30080}]")),
		rejected("spec.type", service("type: Internal")),
		rejected("spec.sessionAffinity", service("sessionAffinity: Cookie")),
		rejected("spec.selector[a]", service("selector: {a: b/c}")),
		rejected("spec.clusterIP", service("clusterIP: none")),
		rejected("spec.clusterIP", service("clusterIP: None, type: NodePort")),
		rejected("spec.clusterIP", service("clusterIP: None, type: LoadBalancer")),
		rejected("spec.clusterIP", service("clusterIP: None, type: ExternalName, externalName: a")),
		rejected("spec.externalName", service("type: ExternalName")),
		rejected("spec.externalName", service("type: ExternalName, externalName: 'https://a'")),
	}
}

func rbacCases() []Case {
	rule := func(kind, fields string) Manifest { return rbac(kind, "rules: [{"+fields+"}]") }
	subject := func(kind, fields string) Manifest { return binding(kind, "subjects: [{"+fields+"}]") }
	aggregating := func(selectors string) Manifest {
		return rbac("ClusterRole", "aggregationRule: {clusterRoleSelectors: ["+selectors+"]}")
	}

	return []Case{
		accepted(rule("Role", "apiGroups: [''], resources: [pods], verbs: [anything]")),
		accepted(rule("ClusterRole", "nonResourceURLs: [/metrics], verbs: [get]")),
		rejected("rules[0].verbs", rule("Role", "apiGroups: [''], resources: [pods]")),
		rejected("rules[0].apiGroups", rule("Role", "resources: [pods], verbs: [get]")),
		rejected("rules[0].resources", rule("ClusterRole", "apiGroups: [''], verbs: [get]")),
		rejected("rules[0].nonResourceURLs", rule("Role", "nonResourceURLs: [/metrics], verbs: [get]")),
		rejected("rules[0].nonResourceURLs", rule("ClusterRole", "nonResourceURLs: [/a], resources: [pods], verbs: [get]")),
		accepted(aggregating("{matchLabels: {a: b}}")),
		rejected("aggregationRule.clusterRoleSelectors", aggregating("")),
		rejected("aggregationRule.clusterRoleSelectors[0].matchLabels[a]", aggregating("{matchLabels: {a: b/c}}")),

		accepted(binding("RoleBinding", "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: 'a:b'}")),
		rejected("roleRef.kind", binding("ClusterRoleBinding", "roleRef: {kind: Role, name: a}")),
		rejected("roleRef.kind", binding("RoleBinding", "roleRef: {name: a}")),
		rejected("roleRef.name", binding("RoleBinding", "roleRef: {kind: Role}")),
		rejected("roleRef.name", binding("RoleBinding", "roleRef: {kind: Role, name: a/b}")),
		rejected("roleRef.apiGroup", binding("RoleBinding", "roleRef: {apiGroup: rbac, kind: Role, name: a}")),

		accepted(subject("RoleBinding", "kind: ServiceAccount, name: a")),
		accepted(subject("ClusterRoleBinding", "kind: ServiceAccount, name: a, namespace: Any_Text")),
		accepted(subject("ClusterRoleBinding", "kind: Group, name: 'system:a/b'")),
		accepted(subject("RoleBinding", "kind: User, name: A, apiGroup: rbac.authorization.k8s.io")),
		rejected("subjects[0].namespace", subject("ClusterRoleBinding", "kind: ServiceAccount, name: a")),
		rejected("subjects[0].name", subject("RoleBinding", "kind: ServiceAccount, name: 'system:a'")),
		rejected("subjects[0].name", subject("RoleBinding", "kind: User")),
		rejected("subjects[0].kind", subject("RoleBinding", "kind: Team, name: a")),
		rejected("subjects[0].apiGroup", subject("RoleBinding", "kind: ServiceAccount, name: a, apiGroup: v1")),
		rejected("subjects[0].apiGroup", subject("RoleBinding", "kind: Group, name: a, apiGroup: v1")),
	}
}

func claimCases() []Case {
	const storage = "spec.resources.requests.storage"

	return []Case{
		accepted(claim("accessModes: [ReadWriteMany, ReadOnlyMany], storageClassName: '', volumeMode: Block")),
		accepted(claim("accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1000}}")),
		rejected("spec.accessModes", claim("accessModes: []")),
		rejected("spec.accessModes[0]", claim("accessModes: [RWO]")),
		rejected("spec.accessModes", claim("accessModes: [ReadWriteOncePod, ReadWriteOnce]")),
		rejected(storage, claim("resources: {}")),
		rejected(storage, claim("resources: {requests: {storage: 0}}")),
		rejected(storage, claim("resources: {requests: {storage: 1GB}}")),
		rejected("spec.storageClassName", claim("storageClassName: Fast")),
		rejected("spec.volumeMode", claim("volumeMode: File")),
		rejected("spec.selector.matchLabels[a]", claim("selector: {matchLabels: {a: b/c}}")),
	}
}

func containerCases() []Case {
	const first = "spec.template.spec.containers[0]."

	return []Case{
		accepted(container("image: ' ', imagePullPolicy: Never")),
		rejected(first+"name", container("name: Main")),
		rejected(first+"image", container("image: ''")),
		rejected(first+"imagePullPolicy", container("imagePullPolicy: always")),

		accepted(container("ports: [{containerPort: 80}, {containerPort: 80}, {name: dns, containerPort: 53, protocol: UDP}]")),
		rejected(first+"ports[0].containerPort", container("ports: [{name: a}]")),
		rejected(first+"ports[0].name", container("ports: [{name: "+letters(16)+", containerPort: 80}]")),
		rejected(first+"ports[1].name", container("ports: [{name: a, containerPort: 80}, {name: a, containerPort: 81}]")),
		rejected(first+"ports[0].protocol", container("ports: [{containerPort: 80, protocol: HTTP}]")),

		accepted(container("env: [{name: 1 a}, {name: B, value: '', valueFrom: {secretKeyRef: {name: a, key: b}}}]")),
		rejected(first+"env[0].name", container("env: [{name: a=b}]")),
		rejected(first+"env[0].value", container("env: [{name: A, value: 1}]")),
		rejected(first+"env[0].valueFrom", container("env: [{name: A, valueFrom: {secretRef: {name: a}}}]")),
		rejected(first+"env[0].valueFrom", container("env: [{name: A, value: b, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]")),

		accepted(container("volumeMounts: [{name: tmp, mountPath: /a}, {name: tmp, mountPath: b}]")),
		rejected(first+"volumeMounts[0].name", container("volumeMounts: [{name: other, mountPath: /a}]")),
		rejected(first+"volumeMounts[0].mountPath", container("volumeMounts: [{name: tmp}]")),
		rejected(first+"volumeMounts[1].mountPath", container("volumeMounts: [{name: tmp, mountPath: /a}, {name: tmp, mountPath: /a}]")),

		accepted(container("resources: {requests: {cpu: 0.5, memory: 1024Mi}, limits: {memory: 1Gi}}")),
		rejected(first+"resources.requests[cpu]", container("resources: {requests: {cpu: 2}, limits: {cpu: 1}}")),
		rejected(first+"resources.limits[cpu]", container("resources: {limits: {cpu: -1}}")),

		accepted(container("livenessProbe: {httpGet: {port: http}}, startupProbe: {grpc: {port: 1}}")),
		rejected(first+"livenessProbe", container("livenessProbe: {periodSeconds: 1}")),
		rejected(first+"startupProbe", container("startupProbe: {exec: {command: [a]}, tcpSocket: {port: 1}}")),
		rejected(first+"readinessProbe.httpGet.port", container("readinessProbe: {httpGet: {path: /}}")),
		rejected(first+"readinessProbe.tcpSocket.port", container("readinessProbe: {tcpSocket: {port: '80'}}")),
	}
}

func workloadCases() []Case {
	const podSpec = "spec.template.spec."
	withPod := func(fields string) Manifest { return deployment(template(fields)) }
	mountsData := template(containers("volumeMounts: [{name: data, mountPath: /data}]"))

	return []Case{
		rejected(podSpec+"containers", withPod("containers: []")),
		rejected(podSpec+"initContainers[0].name", withPod("initContainers: [{name: main, image: a}]")),
		rejected(podSpec+"restartPolicy", withPod("restartPolicy: Never")),
		rejected(podSpec+"serviceAccountName", withPod("serviceAccountName: A")),
		rejected(podSpec+"nodeSelector[a]", withPod("nodeSelector: {a: b/c}")),
		rejected(podSpec+"volumes[0].name", withPod("volumes: [{name: a.b}]")),
		rejected(podSpec+"volumes[1].name", withPod("volumes: [{name: a}, {name: a}]")),
		accepted(pod("restartPolicy: OnFailure")),
		rejected("spec.restartPolicy", pod("restartPolicy: Sometimes")),

		accepted(deployment("replicas: 0, selector: {matchExpressions: [{key: tier, operator: Exists}]}")),
		accepted(deployment("strategy: {type: Recreate}")),
		rejected("spec.replicas", deployment("replicas: -1")),
		rejected("spec.selector", deployment("selector: null")),
		rejected("spec.selector", deployment("selector: {}")),
		rejected("spec.selector", deployment("selector: {matchLabels: {app: other}}")),
		rejected("spec.selector.matchLabels[app]", deployment("selector: {matchLabels: {app: b/c}}")),
		rejected("spec.strategy.type", deployment("strategy: {type: Rolling}")),
		rejected("spec.strategy.rollingUpdate", deployment("strategy: {type: Recreate, rollingUpdate: {}}")),
		rejected("spec.selector", controller("DaemonSet", "selector: {}")),
		rejected("spec.selector", controller("ReplicaSet", "selector: {matchLabels: {app: other}}")),

		accepted(statefulSet(flow(mountsData, "volumeClaimTemplates: [{metadata: {name: data}, "+spec(claimFields)+"}]"))),
		rejected(podSpec+"containers[0].volumeMounts[0].name", statefulSet(mountsData)),
		rejected("spec.volumeClaimTemplates[0].spec.resources.requests.storage",
			statefulSet("volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}]")),
		rejected("spec.serviceName", statefulSet("serviceName: a.b")),
		rejected("spec.podManagementPolicy", statefulSet("podManagementPolicy: Ordered")),

		accepted(job("").named(letters(63))),
		accepted(job("manualSelector: true, selector: {matchLabels: {app: a}}").named(letters(64))),
		rejected(podSpec+"restartPolicy", job(template(""))),
		rejected("spec.parallelism", job("parallelism: -1")),
		rejected("spec.completions", job("completions: -1")),
		rejected("spec.backoffLimit", job("backoffLimit: -1")),
		rejected("spec.template.metadata.labels[a]",
			job("template: {metadata: {labels: {a: b/c}}, "+spec(containers(""), "restartPolicy: Never")+"}")),

		accepted(cronJob("schedule: '@every 1h', concurrencyPolicy: Forbid").named(letters(52))),
		rejected("metadata.name", cronJob("").named(letters(53))),
		rejected("spec.schedule", cronJob("schedule: ''")),
		rejected("spec.schedule", cronJob("schedule: '0 0 * * * *'")),
		rejected("spec.concurrencyPolicy", cronJob("concurrencyPolicy: Deny")),
		rejected("spec.jobTemplate."+podSpec+"restartPolicy", cronJob("jobTemplate: {"+spec(template(""))+"}")),

		accepted(budget("minAvailable: 50%, selector: {}")),
		rejected("spec.maxUnavailable", budget("minAvailable: 1, maxUnavailable: 1")),
		rejected("spec.selector.matchLabels[a]", budget("selector: {matchLabels: {a: b/c}}")),
		accepted(quota("hard: {pods: 0, count/deployments.apps: 1, requests.cpu: 500m}")),
		rejected("spec.hard[pods]", quota("hard: {pods: -1}")),
		rejected("spec.hard[a b]", quota("hard: {a b: 1}")),
	}
}

func crdCases() []Case {
	const schema = "spec.versions[0].schema.openAPIV3Schema."
	reserved := crd("group: widgets.k8s.io")

	return []Case{
		accepted(crd("")),
		accepted(crd("").withMetadata("name: widgets.NAME.example.test, namespace: a, finalizers: [keep], generation: -1")),
		accepted(crd("") + ", status: {storedVersions: [v9], acceptedNames: {kind: '', plural: ''}}"),
		accepted(crd(versions(version(""), version("name: v2, storage: false, subresources: {status: {}}")))),
		accepted(crdWithSchema("properties: {size: {type: integer, default: 1, x-kubernetes-validations: [{rule: self > 0}]}}")),
		rejected("metadata.name", crd("").named("gadgets.example.test")),
		rejected("spec.scope", crd("scope: Global")),
		rejected("spec.versions", crd(versions(version("storage: false")))),
		rejected(schema+"properties[size].type", crdWithSchema("properties: {size: {}}")),
		rejected(schema+"properties[size].default", crdWithSchema("properties: {size: {type: integer, default: a}}")),
		rejected(schema+"x-kubernetes-validations[0].rule", crdWithSchema("x-kubernetes-validations: [{rule: self.size > 0}]")),
		accepted(reserved.withMetadata("name: widgets.widgets.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}")),
		rejected("metadata.annotations[api-approved.kubernetes.io]", reserved.named("widgets.widgets.k8s.io")),
	}
}

func olmCases() []Case {
	return []Case{
		accepted(catalog("sourceType: '', updateStrategy: {}, unknown: 1") + ", status: 1"),
		accepted(catalog("updateStrategy: {registryPoll: {interval: often}}, secrets: [Any_Text], priority: -1")),
		accepted(catalog("grpcPodConfig: {securityContextConfig: restricted, memoryTarget: 30Mi}")),
		accepted(catalog("icon: {base64data: '', mediatype: ''}")),
		rejected("spec.sourceType", catalog("sourceType: null")),
		rejected("spec.sourceType", catalog("")+", spec: null"),
		rejected("spec.secrets", catalog("secrets: a")),
		rejected("spec.priority", catalog("priority: high")),
		rejected("spec.icon.mediatype", catalog("icon: {base64data: a}")),
		rejected("spec.updateStrategy.registryPoll.interval", catalog("updateStrategy: {registryPoll: {interval: 10}}")),
		rejected("spec.grpcPodConfig.securityContextConfig", catalog("grpcPodConfig: {securityContextConfig: strict}")),

		accepted(subscription("name: '', installPlanApproval: Sometimes, config: {env: [{name: a=b}]}")),
		accepted(subscription("config: {resources: {limits: {cpu: '0.5', memory: 1000}, requests: {cpu: 1.0}}}")),
		rejected("spec.name", subscription("name: null")),
		rejected("spec.source", subscription("source: null")),
		rejected("spec.sourceNamespace", subscription("sourceNamespace: null")),
		rejected("spec.channel", subscription("channel: 4.9")),
		rejected("spec.config.env[0].name", subscription("config: {env: [{value: a}]}")),
		rejected("spec.config.env[0].value", subscription("config: {env: [{name: A, value: true}]}")),
		rejected("spec.config.resources.limits[cpu]", subscription("config: {resources: {limits: {cpu: 0.5}}}")),

		accepted(operatorGroup("v1", "targetNamespaces: [a, Any_Text], upgradeStrategy: Default")),
		accepted(operatorGroup("v1alpha2", "targetNamespaces: [a, a], upgradeStrategy: 1")),
		rejected("spec.targetNamespaces[1]", operatorGroup("v1", "targetNamespaces: [a, a]")),
		rejected("spec.upgradeStrategy", operatorGroup("v1", "upgradeStrategy: Fast")),
		rejected("spec.targetNamespaces", operatorGroup("v1alpha2", "targetNamespaces: a")),
	}
}
