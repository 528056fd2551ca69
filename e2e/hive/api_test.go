//go:build e2e

package hive_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// The rig has a client of its own, so that no fault of scoper's can hide itself.

type object = unstructured.Unstructured

var background = context.Background()

var apiVersions = map[string]string{
	"Namespace": "v1", "Secret": "v1", "ConfigMap": "v1", "ServiceAccount": "v1",
	"CustomResourceDefinition": "apiextensions.k8s.io/v1", "Lease": "coordination.k8s.io/v1", "NetworkPolicy": "networking.k8s.io/v1",
	"Role": "rbac.authorization.k8s.io/v1", "RoleBinding": "rbac.authorization.k8s.io/v1",
	"ClusterRole": "rbac.authorization.k8s.io/v1", "ClusterRoleBinding": "rbac.authorization.k8s.io/v1",
	"SelectorSyncSet": "hive.openshift.io/v1", "SyncSet": "hive.openshift.io/v1", "ClusterDeployment": "hive.openshift.io/v1",
	"ClusterSync": "hiveinternal.openshift.io/v1alpha1", "AddonRollout": "scoper.dev/v1alpha1",
	"PagerDutyIntegration": "pagerduty.openshift.io/v1alpha1", "DeadmansSnitchIntegration": "deadmanssnitch.managed.openshift.io/v1alpha1",
	"Addon": "addons.managed.openshift.io/v1alpha1", "ServiceMonitor": "monitoring.coreos.com/v1",
	"CatalogSource": "operators.coreos.com/v1alpha1", "Subscription": "operators.coreos.com/v1alpha1", "OperatorGroup": "operators.coreos.com/v1alpha2",
}

type apiServer struct {
	url, token, authority string
	client                dynamic.Interface
}

// access is one context of a kubeconfig.
type access struct{ url, authority, token string }

func (a *apiServer) as(token string) access { return access{a.url, a.authority, token} }

func (a access) config() *rest.Config {
	return &rest.Config{Host: a.url, BearerToken: a.token, TLSClientConfig: rest.TLSClientConfig{CAFile: a.authority}, QPS: -1, WarningHandler: rest.NoWarnings{}}
}

func writeKubeconfig(path string, contexts map[string]access, current string) {
	config := clientcmdapi.NewConfig()
	config.CurrentContext = current
	for name, a := range contexts {
		config.Clusters[name] = &clientcmdapi.Cluster{Server: a.url, CertificateAuthority: a.authority}
		config.AuthInfos[name] = &clientcmdapi.AuthInfo{Token: a.token}
		config.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}
	check(clientcmd.WriteToFile(*config, path))
}

func (a *apiServer) connect() {
	check(poll(func() error {
		client, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(a.as(a.token).config()))
		if err != nil {
			return err
		}
		a.client = dynamic.New(client)
		return client.Get().AbsPath("/readyz").Do(background).Error()
	}))
}

// user returns the same server as seen by a service account of deploy/roles.yaml.
func (a *apiServer) user(account string) *apiServer {
	request := parse("{apiVersion: authentication.k8s.io/v1, kind: TokenRequest, metadata: {name: %s}, spec: {expirationSeconds: 7200}}", account)
	answer := must(a.of("ServiceAccount", "scoper").Create(background, request, metav1.CreateOptions{}, "token"))
	user := &apiServer{url: a.url, authority: a.authority, token: text(answer, "status", "token")}
	user.client = dynamic.NewForConfigOrDie(user.as(user.token).config())
	return user
}

func (a *apiServer) of(kind, namespace string) dynamic.ResourceInterface {
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(apiVersions[kind], kind))
	return a.client.Resource(resource).Namespace(namespace)
}

// get returns nil for an object that does not exist.
func (a *apiServer) get(kind, namespace, name string) *object {
	found, err := a.of(kind, namespace).Get(background, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return must(found, err)
}

func (a *apiServer) list(kind, namespace, selector string) []object {
	return must(a.of(kind, namespace).List(background, metav1.ListOptions{LabelSelector: selector})).Items
}

// create also writes the status, which the server drops from a new object.
func (a *apiServer) create(o *object) *object {
	resource := a.of(o.GetKind(), o.GetNamespace())
	created := must(resource.Create(background, o, metav1.CreateOptions{}))
	if status, has := o.Object["status"]; has {
		created.Object["status"] = status
		created = must(resource.UpdateStatus(background, created, metav1.UpdateOptions{}))
	}
	return created
}

// patch takes a merge patch in YAML.
func (a *apiServer) patch(kind, namespace, name, patch string, subresource ...string) error {
	_, err := a.of(kind, namespace).Patch(background, name, types.MergePatchType, must(yaml.ToJSON([]byte("---\n"+patch))), metav1.PatchOptions{}, subresource...)
	return err
}

func (a *apiServer) delete(kind, namespace, name string) {
	if err := a.of(kind, namespace).Delete(background, name, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
		check(err)
	}
}

// install creates the objects of files. Of a CRD it prefers the real one, if there is one.
func (a *apiServer) install(paths ...string) {
	upstream := map[string]*object{}
	if dir := os.Getenv("SCOPER_E2E_CRDS"); dir != "" {
		for _, path := range must(filepath.Glob(filepath.Join(dir, "*.yaml"))) {
			for _, crd := range documents(path) {
				upstream[crd.GetName()] = crd
			}
		}
	}
	var kinds []string
	for _, path := range paths {
		for _, o := range documents(path) {
			if o.GetKind() == "CustomResourceDefinition" {
				kinds = append(kinds, text(o, "spec", "names", "kind"))
				if crd := upstream[o.GetName()]; crd != nil {
					o = crd
				}
			}
			a.create(o)
		}
	}
	for _, kind := range kinds {
		check(poll(func() error {
			_, err := a.of(kind, "").List(background, metav1.ListOptions{})
			return err
		}))
	}
}

func documents(path string) []*object {
	var objects []*object
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(string(must(os.ReadFile(path)))))
	for {
		var o object
		err := decoder.Decode(&o)
		if errors.Is(err, io.EOF) {
			return objects
		}
		if check(err); o.Object != nil {
			delete(o.Object, "status") // generated CRDs have an empty one
			objects = append(objects, &o)
		}
	}
}

// parse reads one object from YAML, and fills in its apiVersion.
func parse(format string, args ...any) *object {
	var o object
	check(yaml.Unmarshal([]byte(fmt.Sprintf(format, args...)), &o.Object))
	if o.GetAPIVersion() == "" {
		o.SetAPIVersion(apiVersions[o.GetKind()])
	}
	return &o
}

// field returns the value at a path, or nil.
func field(o *object, path ...string) any {
	if o == nil {
		return nil
	}
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, path...)
	return value
}

func text(o *object, path ...string) string {
	value, _ := field(o, path...).(string)
	return value
}

// items returns the mappings in the list at a path.
func items(o *object, path ...string) []*object {
	list, _ := field(o, path...).([]any)
	objects := make([]*object, len(list))
	for i, item := range list {
		objects[i] = &object{Object: item.(map[string]any)}
	}
	return objects
}
