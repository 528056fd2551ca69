package deploy_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/yaml"

	"scoper/internal/cli"
	"scoper/internal/client/gitlab"
	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/render/admission"
)

func documents(t *testing.T, file string) []string {
	text, err := os.ReadFile(file)
	require.NoError(t, err)

	return strings.Split(string(text), "\n---\n")
}

// decode returns the objects of the type T in some files. It fails on an unknown or
// repeated field in any of their objects.
func decode[T runtime.Object](t *testing.T, files ...string) []T {
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(corev1.AddToScheme, appsv1.AddToScheme, rbacv1.AddToScheme, apiextensionsv1.AddToScheme)
	require.NoError(t, kinds.AddToScheme(scheme))
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()

	var objects []T
	for _, file := range files {
		for _, document := range documents(t, file) {
			object, _, err := decoder.Decode([]byte(document), nil, nil)
			require.NoError(t, err, file)

			if typed, ok := object.(T); ok {
				objects = append(objects, typed)
			}
		}
	}
	require.NotEmpty(t, objects)

	return objects
}

func TestAClusterWouldAcceptEveryManifest(t *testing.T) {
	files, err := filepath.Glob("*.yaml")
	require.NoError(t, err)
	decode[runtime.Object](t, files...)

	for _, file := range files {
		for _, document := range documents(t, file) {
			var object unstructured.Unstructured
			require.NoError(t, yaml.Unmarshal([]byte(document), &object))

			assert.Empty(t, admission.Validate(object), "%s %s in %s", object.GetKind(), object.GetName(), file)
		}
	}
}

// The reconciler finishes the work of jobs, with the same code.
func TestTheReconcilerMayDoWhatAJobMay(t *testing.T) {
	onShard := map[string][]rbacv1.PolicyRule{}
	for _, role := range decode[*rbacv1.ClusterRole](t, "roles.yaml") {
		onShard[role.Name] = role.Rules
	}
	inNamespace := map[string][]rbacv1.PolicyRule{}
	for _, role := range decode[*rbacv1.Role](t, "roles.yaml") {
		inNamespace[role.Name] = role.Rules
	}

	for _, rules := range []map[string][]rbacv1.PolicyRule{onShard, inNamespace} {
		require.NotEmpty(t, rules["scoper-reconciler"])
		assert.Equal(t, rules["scoper-pipeline"], rules["scoper-reconciler"])
	}
}

func TestNoPipelineMayReadTheReconcilersSecrets(t *testing.T) {
	deployment := decode[*appsv1.Deployment](t, "reconciler.yaml")[0]

	for _, role := range decode[*rbacv1.Role](t, "roles.yaml") {
		assert.NotEqual(t, deployment.Namespace, role.Namespace, role.Name)
	}
	for _, role := range decode[*rbacv1.ClusterRole](t, "roles.yaml") {
		for _, rule := range role.Rules {
			assert.NotContains(t, rule.Resources, "secrets", role.Name)
		}
	}
}

func reconcilerContainer(t *testing.T) corev1.Container {
	return decode[*appsv1.Deployment](t, "reconciler.yaml")[0].Spec.Template.Spec.Containers[0]
}

func TestTheServiceLeadsToTheAddressThatScoperListensAt(t *testing.T) {
	deployment := decode[*appsv1.Deployment](t, "reconciler.yaml")[0]
	service := decode[*corev1.Service](t, "reconciler.yaml")[0]
	container := reconcilerContainer(t)

	assert.Equal(t, deployment.Spec.Template.Labels, service.Spec.Selector)
	assert.Equal(t, container.Ports[0].Name, service.Spec.Ports[0].TargetPort.StrVal)
	assert.EqualValues(t, 8080, container.Ports[0].ContainerPort)
	assert.Contains(t, container.Args, "--listen=:8080")
}

func TestTheDeploymentSetsTheVariablesThatScoperReads(t *testing.T) {
	container := reconcilerContainer(t)
	variables := map[string]string{}
	for _, variable := range container.Env {
		variables[variable.Name] = variable.Value
		if variable.ValueFrom != nil {
			variables[variable.Name] = "a value of a Secret"
		}
	}
	getenv := func(name string) string { return variables[name] }

	_, err := gitlab.ConnectWith(getenv, gitlab.TokenVariable, gitlab.ReadJob(getenv).Project.ID) // it sends nothing
	assert.NoError(t, err)
	assert.Contains(t, variables, metrics.TokenVariable(config.Metrics{}))
	assert.Contains(t, variables, "SCOPER_GIT_TOKEN")

	holdsKubeconfig := func(mount corev1.VolumeMount) bool { return mount.MountPath == path.Dir(variables["KUBECONFIG"]) }
	assert.True(t, slices.ContainsFunc(container.VolumeMounts, holdsKubeconfig))
}

func TestTheDeploymentsCommandRunsAndAnswersItsProbes(t *testing.T) {
	container := reconcilerContainer(t)
	require.Equal(t, []string{"scoper"}, container.Command)

	// The last of two flags counts. With an empty repository no shard is contacted.
	args := slices.Concat(container.Args, []string{"--listen=127.0.0.1:0", "--repository=" + t.TempDir()})

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	reader, writer := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer writer.Close()
		status <- cli.Main(ctx, args, writer, writer, func(string) string { return "" })
	}()

	log := bufio.NewScanner(reader)
	log.Scan()
	_, address, isServing := strings.Cut(log.Text(), "serving at ")
	require.True(t, isServing, log.Text())
	require.True(t, log.Scan(), "the first pass has logged nothing")

	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		response, err := http.Get(address + probe.HTTPGet.Path)
		require.NoError(t, err)
		response.Body.Close()

		assert.Equal(t, http.StatusOK, response.StatusCode, probe.HTTPGet.Path)
		assert.Equal(t, container.Ports[0].Name, probe.HTTPGet.Port.StrVal)
	}

	stop()
	_, _ = io.Copy(io.Discard, reader)
	assert.Zero(t, <-status)
}
