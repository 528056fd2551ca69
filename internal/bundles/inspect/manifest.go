package inspect

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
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

// installable lists the kinds that OLM takes from a bundle. operator-registry
// has the same list, in a package that would double scoper's imports.
var installable = []string{
	bundles.CSVKind, crd.Kind, "ClusterRole", "ClusterRoleBinding", "ConfigMap", "ConsoleCLIDownload", "ConsoleLink",
	"ConsolePlugin", "ConsoleQuickStart", "ConsoleYAMLSample", "NetworkPolicy", "PodDisruptionBudget", "PodMonitor",
	"PriorityClass", "PrometheusRule", "Role", "RoleBinding", "Secret", "Service", "ServiceAccount", "ServiceMonitor",
	"VerticalPodAutoscaler",
}

// manifest is what one file says, whichever bundle it is in.
type manifest struct {
	path     string
	findings finding.List
	// kind is empty if the file holds no object.
	kind string
	json spool.Blob
	// stub is as much of the object as the checks across files read.
	stub *unstructured.Unstructured

	csv *csv
	crd *definition
}

// manifest parses a file, unless an equal one has been: most CRDs go unchanged
// through many releases.
func (r *reader) manifest(file bundles.File) (manifest, error) {
	parse := func() (manifest, error) { return parseManifest(file, r.spool) }
	if bytes.Contains(file.Data, []byte(bundles.CSVKind)) {
		// No two releases share a CSV, and it is too large to keep.
		return parse()
	}
	m, err := r.shelf.manifests.Get(sha256.Sum256(file.Data), parse)
	m.path, m.findings = file.Path, slices.Clone(m.findings)
	for i := range m.findings {
		m.findings[i].Path = file.Path
	}
	return m, err
}

// parser reads one manifest.
type parser struct {
	manifest
	root   *yaml.Node
	object map[string]any
	data   []byte // the object as JSON
}

func (p *parser) fail(field, format string, args ...any) {
	f := finding.Errorf(bundles.RuleManifest, p.path, lineOf(p.root, field), format, args...)
	f.Field = field
	p.findings = append(p.findings, f)
}

func parseManifest(file bundles.File, store *spool.Spool) (manifest, error) {
	p := parser{manifest: manifest{path: file.Path}}
	if p.root, p.findings = firstDocument(file); p.root == nil {
		if len(p.findings) == 0 {
			p.findings = finding.List{finding.Warnf(bundles.RuleYAML, file.Path, 1, "the file holds no object; remove it")}
		}
		return p.manifest, nil
	}
	if !p.readObject() {
		return p.manifest, nil
	}
	var err error
	if p.json, err = store.Put(p.data); err != nil {
		return manifest{}, err
	}
	switch p.kind {
	case bundles.CSVKind:
		p.readCSV()
	case crd.Kind:
		err = p.readCRD(store)
	default:
		p.checkOther()
	}
	return p.manifest, err
}

func (p *parser) readObject() bool {
	p.object, _ = plain(p.root).(map[string]any)
	object := unstructured.Unstructured{Object: p.object}
	if object.GetKind() == "" {
		p.fail("", "the file is not a Kubernetes object, since it has no kind; add one, or move the file out of the bundle")
		return false
	}
	var err error
	if p.data, err = json.Marshal(p.object); err != nil {
		p.fail("", "the file holds a value that Kubernetes cannot: %v", err)
		return false
	}
	p.kind, p.stub = object.GetKind(), &unstructured.Unstructured{}
	p.stub.SetKind(p.kind)
	p.stub.SetAPIVersion(object.GetAPIVersion())
	p.stub.SetName(object.GetName())
	return true
}

// decode fills a Kubernetes type, and reports a value that does not fit it.
func (p *parser) decode(into any) bool {
	err := json.Unmarshal(p.data, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		hint := ""
		if mismatch.Type.String() == "string" && (mismatch.Value == "number" || mismatch.Value == "bool") {
			hint = "; quote it"
		}
		p.fail(mismatch.Field, "%s must be of type %s, not %s%s", mismatch.Field, mismatch.Type, mismatch.Value, hint)
	} else if err != nil {
		p.fail("", "not a valid %s: %v", p.kind, err)
	}
	return err == nil
}

func (p *parser) checkOther() {
	if !slices.Contains(installable, p.kind) {
		p.fail("kind", "OLM does not install a %s from a bundle%s", p.kind,
			cmp.Or(finding.DidYouMean(p.kind, installable), "; remove the file, or have the operator create the object"))
		return
	}
	var object metav1.PartialObjectMetadata
	if !p.decode(&object) {
		return
	}
	if object.APIVersion == "" {
		p.fail("apiVersion", "apiVersion is missing; add it")
	}
	anyName := func(string, bool) []string { return nil }
	// OLM sets the namespace when it installs, whatever the file says.
	object.Namespace = ""
	for _, fault := range apivalidation.ValidateObjectMeta(&object.ObjectMeta, false, anyName, field.NewPath("metadata")) {
		p.fail(fault.Field, "%v", fault)
	}
}
