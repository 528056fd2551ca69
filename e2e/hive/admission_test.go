//go:build e2e

package hive_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/operator-framework/api/crds"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"scoper/internal/render/admission"
	"scoper/internal/testutil/admissiontest"
)

// TestAdmission requires package admission to agree with a real API server on every case.
func TestAdmission(t *testing.T) {
	t.Parallel()
	server := newAdmissionServer(t)

	t.Run("objects", func(t *testing.T) {
		for _, test := range admissiontest.Cases() {
			o := test.Manifest.Object("admission-case")

			problems := admission.Validate(o)
			_, err := server.create(&o, metav1.DryRunAll)

			assertSameAnswer(t, err, len(problems) > 0, "%.400s\nadmission: %v", test.Manifest, problems)
		}
	})

	t.Run("updates", func(t *testing.T) {
		for i, test := range admissiontest.Updates() {
			name := fmt.Sprintf("admission-%d", i)
			before := test.Before.Object(name)
			after := test.After.Object(name)
			server.store(t, &before)
			server.actAsControllers(t, &before, test.Live.Object(name))

			fields := admission.Immutable(before, after)
			err := server.patch(&after, mergePatchBetween(before.Object, after.Object), metav1.DryRunAll)

			assert.False(t, apierrors.IsBadRequest(err), "%s: %v", test.After, err)
			assertSameAnswer(t, err, len(fields) > 0, "%s\nto %s\nadmission: %v", test.Before, test.After, fields)
		}
	})

	t.Run("what only kubectl apply breaks", func(t *testing.T) {
		server.store(t, parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: applied}}"))

		for _, fields := range []string{
			"metadata: {name: applied, creationTimestamp: '2026-01-01T00:00:00Z', generation: 7, uid: ''}",
			"metadata: {name: applied, resourceVersion: '1'}",
			"metadata: {name: applied, uid: another}",
			"metadata: {name: applied}, data: {a: " + strings.Repeat("a", 255<<10) + "}",
			"metadata: {name: applied}, data: {a: " + strings.Repeat("a", 256<<10) + "}",
			"metadata: {name: applied}, data: {a: '" + strings.Repeat("<", 43<<10) + "'}",
			"metadata: {name: applied, annotations: {a: " + strings.Repeat("a", 128<<10) + "}}",
		} {
			o := parse("---\n{apiVersion: v1, kind: ConfigMap, %s}", fields)
			set := parse("{apiVersion: hive.openshift.io/v1, kind: SyncSet, metadata: {name: a}}")
			set.Object["spec"] = map[string]any{"resources": []any{o.Object}}

			problems := admission.Validate(*set)
			err := server.patch(o, asKubectlApplies(o).Object, metav1.DryRunAll)

			assertSameAnswer(t, err, len(problems) > 0, "%.200s\nadmission: %v", fields, problems)
		}
	})
}

// assertSameAnswer compares a server's answer with admission's. A server that refuses for
// another reason than the object's content has not answered the question.
func assertSameAnswer(t *testing.T, err error, isRejected bool, format string, args ...any) {
	t.Helper()
	details := fmt.Sprintf(format, args...) + fmt.Sprintf("\nserver: %.600v", err)

	serverRejects := apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsConflict(err)
	if err != nil && !serverRejects {
		t.Errorf("no answer for %s", details)
		return
	}
	if serverRejects != isRejected {
		t.Errorf("different answers for %s", details)
	}
}

// mergePatchBetween returns what kubectl apply sends when a manifest changes: the new values,
// and null for those that are gone. What a cluster has filled in is left alone.
func mergePatchBetween(before, after map[string]any) map[string]any {
	patch := map[string]any{}
	for key := range before {
		if _, isKept := after[key]; !isKept {
			patch[key] = nil
		}
	}

	for key, value := range after {
		oldMapping, wasMapping := before[key].(map[string]any)
		mapping, isMapping := value.(map[string]any)
		if wasMapping && isMapping {
			patch[key] = mergePatchBetween(oldMapping, mapping)
		} else if !reflect.DeepEqual(before[key], value) {
			patch[key] = value
		}
	}
	return patch
}

// asKubectlApplies returns an object with the copy of itself that kubectl apply adds.
func asKubectlApplies(o *object) *object {
	applied := o.DeepCopy()
	manifest := string(must(json.Marshal(o.Object)))
	check(unstructured.SetNestedField(applied.Object, manifest, "metadata", "annotations", corev1.LastAppliedConfigAnnotation))
	return applied
}

// admissionServer is the spokes' API server, seen from a namespace of this test's own.
type admissionServer struct {
	client dynamic.Interface
}

const (
	admissionNamespace = "admission"
	// admissionOLMGroup serves OLM's real CRDs, since the other tests have OLM's own group.
	admissionOLMGroup = "olm.admission.test"
)

func newAdmissionServer(t *testing.T) admissionServer {
	s := admissionServer{client: spokes.client}

	s.store(t, parse("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", admissionNamespace))
	s.store(t, parse("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}"))
	s.store(t, parse(`
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: %s}
provisioner: example.test/disk
allowVolumeExpansion: true`, admissiontest.ExpandableClass))

	for _, crd := range []*apiextensionsv1.CustomResourceDefinition{crds.CatalogSource(), crds.Subscription(), crds.OperatorGroup()} {
		crd.Spec.Group = admissionOLMGroup
		crd.Name = crd.Spec.Names.Plural + "." + admissionOLMGroup
		s.store(t, &object{Object: must(runtime.DefaultUnstructuredConverter.ToUnstructured(crd))})

		sample := parse("{apiVersion: %s/%s, kind: %s}", admissionOLMGroup, crd.Spec.Versions[0].Name, crd.Spec.Names.Kind)
		check(poll(func() error {
			_, err := s.resource(sample).List(background, metav1.ListOptions{})
			return err
		}))
	}
	return s
}

// served returns a copy of an object in the group that this server has for it.
func (s admissionServer) served(o *object) *object {
	served := o.DeepCopy()
	served.SetAPIVersion(strings.Replace(o.GetAPIVersion(), "operators.coreos.com", admissionOLMGroup, 1))
	return served
}

func (s admissionServer) resource(o *object) dynamic.ResourceInterface {
	resource, _ := meta.UnsafeGuessKindToResource(s.served(o).GroupVersionKind())

	switch o.GetKind() {
	case "Namespace", "ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition", "PriorityClass", "StorageClass":
		return s.client.Resource(resource)
	default:
		return s.client.Resource(resource).Namespace(admissionNamespace)
	}
}

func (s admissionServer) create(o *object, dryRun ...string) (*object, error) {
	return s.resource(o).Create(background, s.served(o), metav1.CreateOptions{DryRun: dryRun})
}

func (s admissionServer) patch(o *object, patch map[string]any, dryRun ...string) error {
	options := metav1.PatchOptions{DryRun: dryRun}
	_, err := s.resource(o).Patch(background, o.GetName(), types.MergePatchType, must(json.Marshal(patch)), options)
	return err
}

// store creates an object for the length of the test.
func (s admissionServer) store(t *testing.T, o *object) {
	created, err := s.create(o)
	require.NoError(t, err, "%s %s", o.GetKind(), o.GetName())

	t.Cleanup(func() {
		assert.NoError(t, s.resource(o).Delete(background, created.GetName(), metav1.DeleteOptions{}))
	})
}

// actAsControllers adds fields to a stored object, status included.
func (s admissionServer) actAsControllers(t *testing.T, o *object, fields object) {
	require.NoError(t, s.patch(o, fields.Object))

	if status, hasStatus := fields.Object["status"]; hasStatus {
		patch := must(json.Marshal(map[string]any{"status": status}))
		_, err := s.resource(o).Patch(background, o.GetName(), types.MergePatchType, patch, metav1.PatchOptions{}, "status")
		require.NoError(t, err)
	}
}
