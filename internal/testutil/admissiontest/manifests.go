// Package admissiontest holds objects and updates, each with what a cluster says to it.
//
// The tests of package admission hold that package to these cases, and e2e/hive holds the
// cases to a real API server.
package admissiontest

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Manifest is an object in YAML's flow style, without the outer braces. Of two equal keys
// the later one counts, so a case can override what a builder gives it.
type Manifest string

// Object parses the manifest. name replaces each NAME in it.
func (m Manifest) Object(name string) unstructured.Unstructured {
	// Without the document marker, text that starts with a brace is taken for JSON.
	text := "---\n{" + strings.ReplaceAll(string(m), "NAME", name) + "}"

	var object unstructured.Unstructured
	err := yaml.Unmarshal([]byte(text), &object.Object)
	if err != nil {
		panic(fmt.Sprintf("%s: %v", m, err))
	}
	return object
}

// withMetadata returns the manifest with other metadata.
func (m Manifest) withMetadata(fields string) Manifest {
	return m + Manifest(", metadata: {"+fields+"}")
}

func (m Manifest) named(name string) Manifest { return m.withMetadata("name: '" + name + "'") }

// flow joins the entries that are not empty into the inside of a flow mapping.
func flow(entries ...string) string {
	var kept []string
	for _, entry := range entries {
		if entry != "" {
			kept = append(kept, entry)
		}
	}
	return strings.Join(kept, ", ")
}

func object(apiVersion, kind, fields string) Manifest {
	return Manifest(flow("apiVersion: "+apiVersion, "kind: "+kind, "metadata: {name: NAME}", fields))
}

func spec(fields ...string) string { return "spec: {" + flow(fields...) + "}" }

func letters(count int) string { return strings.Repeat("a", count) }

func secret(fields string) Manifest    { return object("v1", "Secret", fields) }
func configMap(fields string) Manifest { return object("v1", "ConfigMap", fields) }
func namespace(fields string) Manifest { return object("v1", "Namespace", fields) }

func service(fields string) Manifest {
	return object("v1", "Service", spec("ports: [{port: 80}]", fields))
}

func policy(fields string) Manifest {
	return object("networking.k8s.io/v1", "NetworkPolicy", spec(fields))
}

func rbac(kind, fields string) Manifest {
	return object("rbac.authorization.k8s.io/v1", kind, fields)
}

func binding(kind, fields string) Manifest {
	return rbac(kind, flow("roleRef: {kind: ClusterRole, name: view}", fields))
}

const claimFields = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}"

func claim(fields string) Manifest {
	return object("v1", "PersistentVolumeClaim", spec(claimFields, fields))
}

// containers returns the containers of a pod: one, with these fields.
func containers(fields string) string {
	return "containers: [{" + flow("name: main, image: a", fields) + "}]"
}

func pod(fields string) Manifest { return object("v1", "Pod", spec(containers(""), fields)) }

// template returns a pod template whose spec has these fields.
func template(fields string) string {
	return "template: {metadata: {labels: {app: a, tier: b}}, " + spec(containers(""), fields) + "}"
}

func controller(kind, fields string) Manifest {
	return object("apps/v1", kind, spec("selector: {matchLabels: {app: a}}", template(""), fields))
}

func deployment(fields string) Manifest  { return controller("Deployment", fields) }
func statefulSet(fields string) Manifest { return controller("StatefulSet", fields) }

// container returns a Deployment whose container has these fields.
func container(fields string) Manifest {
	return deployment(template(flow("volumes: [{name: tmp, emptyDir: {}}]", containers(fields))))
}

func job(fields string) Manifest {
	return object("batch/v1", "Job", spec(template("restartPolicy: Never"), fields))
}

func cronJob(fields string) Manifest {
	jobTemplate := "jobTemplate: {" + spec(template("restartPolicy: Never")) + "}"
	return object("batch/v1", "CronJob", spec("schedule: '*/5 * * * *'", jobTemplate, fields))
}

func budget(fields string) Manifest { return object("policy/v1", "PodDisruptionBudget", spec(fields)) }
func quota(fields string) Manifest  { return object("v1", "ResourceQuota", spec(fields)) }

func priorityClass(fields string) Manifest {
	return object("scheduling.k8s.io/v1", "PriorityClass", flow("value: 1", fields))
}

func storageClass(fields string) Manifest {
	return object("storage.k8s.io/v1", "StorageClass", flow("provisioner: example.test/disk", fields))
}

// version returns a version of a CRD, with these fields.
func version(fields string) string {
	return "{" + flow("name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}", fields) + "}"
}

func versions(items ...string) string { return "versions: [" + flow(items...) + "]" }

func crd(fields string) Manifest {
	const names = "group: NAME.example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}"

	manifest := object("apiextensions.k8s.io/v1", "CustomResourceDefinition", spec(names, versions(version("")), fields))
	return manifest.named("widgets.NAME.example.test")
}

// crdWithSchema returns a CRD whose schema is an object with these fields.
func crdWithSchema(fields string) Manifest {
	return crd(versions(version("schema: {openAPIV3Schema: {type: object, " + fields + "}}")))
}

func catalog(fields string) Manifest {
	return object("operators.coreos.com/v1alpha1", "CatalogSource", spec("sourceType: grpc", fields))
}

func subscription(fields string) Manifest {
	return object("operators.coreos.com/v1alpha1", "Subscription", spec("name: a, source: b, sourceNamespace: c", fields))
}

func operatorGroup(version, fields string) Manifest {
	return object("operators.coreos.com/"+version, "OperatorGroup", spec(fields))
}
