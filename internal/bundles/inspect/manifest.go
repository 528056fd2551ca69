package inspect

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"scoper/internal/bundles"
	"scoper/internal/bundles/crd"
	"scoper/internal/client/oci/spool"
	"scoper/internal/finding"
)

// installableKinds lists the kinds that OLM takes from a bundle. operator-registry
// has the same list, in a package that would double scoper's imports.
var installableKinds = []string{
	bundles.CSVKind,
	crd.Kind,
	"ClusterRole",
	"ClusterRoleBinding",
	"ConfigMap",
	"ConsoleCLIDownload",
	"ConsoleLink",
	"ConsolePlugin",
	"ConsoleQuickStart",
	"ConsoleYAMLSample",
	"NetworkPolicy",
	"PodDisruptionBudget",
	"PodMonitor",
	"PriorityClass",
	"PrometheusRule",
	"Role",
	"RoleBinding",
	"Secret",
	"Service",
	"ServiceAccount",
	"ServiceMonitor",
	"VerticalPodAutoscaler",
}

// manifest is what one file says, whichever bundle it is in.
type manifest struct {
	path     string
	findings finding.List
	// kind is empty if the file holds no object. The fields below are then unset.
	kind string
	// json is the complete object.
	json spool.Blob
	// stub is the part of the object that the checks across files read: its kind,
	// apiVersion and name, and for a CSV or a CRD some of its spec.
	stub *unstructured.Unstructured

	// csv and crd are nil for an object of another kind.
	csv *parsedCSV
	crd *parsedCRD
}

// parser fills in one manifest. Its other fields hold the same object in two forms.
type parser struct {
	manifest
	root *yaml.Node
	data []byte // JSON
}

// parseManifest parses and checks one file, and puts its object into store. What
// is wrong with the file is in the manifest's findings, and is not an error.
func parseManifest(file bundles.File, store *spool.Spool) (manifest, error) {
	root, findings := firstDocument(file)
	if root == nil {
		if len(findings) == 0 {
			findings = finding.List{
				finding.Warnf(bundles.RuleYAML, file.Path, 1, "the file holds no object; remove it"),
			}
		}
		return manifest{path: file.Path, findings: findings}, nil
	}

	p := parser{
		manifest: manifest{path: file.Path, findings: findings},
		root:     root,
	}
	isObject := p.readObject(len(file.Data))
	if !isObject {
		return p.manifest, nil
	}

	blob, err := store.Put(p.data)
	if err != nil {
		return manifest{}, err
	}
	p.json = blob

	switch p.kind {
	case bundles.CSVKind:
		p.readCSV()
	case crd.Kind:
		p.readCRD()
	default:
		p.checkOtherKind()
	}
	return p.manifest, nil
}

// reportError adds an error about a field of the manifest, or about all of it if
// field is "".
func (p *parser) reportError(field, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	p.findings = append(p.findings, errorAtField(bundles.RuleManifest, p.path, p.root, field, message))
}

// readObject sets data, kind and stub from the YAML. If that is not a
// Kubernetes object, it reports an error and returns false.
func (p *parser) readObject(fileSize int) bool {
	object := unstructured.Unstructured{Object: pickKeys(p.root, "apiVersion", "kind", "metadata")}
	if object.GetKind() == "" {
		p.reportError("", "the file is not a Kubernetes object, since it has no kind; "+
			"add one, such as `kind: ConfigMap`, or move the file out of the bundle")
		return false
	}

	data, err := kubernetesJSON(p.root, fileSize)
	if err != nil {
		p.reportError("", "the file holds a value that Kubernetes cannot: %v", err)
		return false
	}
	p.data = data
	p.kind = object.GetKind()

	p.stub = &unstructured.Unstructured{}
	p.stub.SetKind(p.kind)
	p.stub.SetAPIVersion(object.GetAPIVersion())
	p.stub.SetName(object.GetName())
	return true
}

// decode fills a Kubernetes type from the object. If a value does not fit the
// type, it reports an error and returns false.
func (p *parser) decode(into any) bool {
	err := json.Unmarshal(p.data, into)
	if err == nil {
		return true
	}

	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		p.reportError("", "not a valid %s: %v", p.kind, err)
		return false
	}

	wantsString := mismatch.Type.String() == "string"
	gotUnquoted := mismatch.Value == "number" || mismatch.Value == "bool"
	hint := ""
	if wantsString && gotUnquoted {
		hint = "; quote it"
	}
	p.reportError(mismatch.Field, "%s must be of type %s, not %s%s",
		mismatch.Field, mismatch.Type, mismatch.Value, hint)
	return false
}

// checkOtherKind checks an object that is neither a CSV nor a CRD: OLM must be
// able to install its kind, and its metadata must be valid.
func (p *parser) checkOtherKind() {
	if !slices.Contains(installableKinds, p.kind) {
		suggestion := finding.DidYouMean(p.kind, installableKinds)
		hint := cmp.Or(suggestion, "; remove the file, or have the operator create the object")
		p.reportError("kind", "OLM does not install a %s from a bundle%s", p.kind, hint)
		return
	}

	var object metav1.PartialObjectMetadata
	if ok := p.decode(&object); !ok {
		return
	}
	if object.APIVersion == "" {
		p.reportError("apiVersion", "apiVersion is missing; add it as text, such as `apiVersion: v1`")
	}

	// OLM sets the namespace when it installs, whatever the file says.
	object.Namespace = ""
	const requiresNamespace = false
	acceptAnyName := func(string, bool) []string { return nil }
	problems := apivalidation.ValidateObjectMeta(
		&object.ObjectMeta, requiresNamespace, acceptAnyName, field.NewPath("metadata"))
	for _, problem := range problems {
		p.reportError(problem.Field, "%v", problem)
	}
}
