package hive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

const (
	fieldManager   = "scoper"
	requestTimeout = time.Minute
	pageSize       = "500"
)

// Shard is a connection to one Hive cluster. It is safe for concurrent use.
type Shard struct {
	rest    rest.Interface
	objects dynamic.Interface
	dryRun  []string // the option of that name, for every write

	kinds sync.Map // API version to []metav1.APIResource
}

// Connect prepares a connection to the named context of the usual kubeconfig
// files. It never falls back to the current context, or to the cluster that
// scoper runs in. With dryRun the server judges each write and stores none.
func Connect(kubeContext string, dryRun bool) (*Shard, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.MigrationRules = nil
	files, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	if files.Contexts[kubeContext] == nil {
		return nil, fmt.Errorf("the kubeconfig has no context %q; set KUBECONFIG to a file that has one", kubeContext)
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*files, kubeContext, &clientcmd.ConfigOverrides{}, rules).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("kubeconfig context %q: %w", kubeContext, err)
	}
	config = dynamic.ConfigFor(config)
	config.UserAgent, config.Timeout, config.WarningHandler = fieldManager, requestTimeout, rest.NoWarnings{}
	config.QPS = -1 // a job asks one thing at a time, and the server has its own fairness
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("kubeconfig context %q: %w", kubeContext, err)
	}
	shard := &Shard{rest: client, objects: dynamic.New(client)}
	if dryRun {
		shard.dryRun = []string{metav1.DryRunAll}
	}
	return shard, nil
}

// ErrUnknownKind means that the shard does not serve a kind of object.
var ErrUnknownKind = errors.New("the shard does not serve this kind; is its CRD installed?")

func apiPath(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return path.Join("/apis", apiVersion)
	}
	return path.Join("/api", apiVersion)
}

// discover asks the shard what it calls a kind. client-go's discovery package
// would do, but it registers every built-in type each time scoper starts.
func (s *Shard) discover(ctx context.Context, ref Ref) (metav1.APIResource, error) {
	known, ok := s.kinds.Load(ref.APIVersion)
	if !ok {
		var served metav1.APIResourceList
		err := decode(s.rest.Get().AbsPath(apiPath(ref.APIVersion)).Do(ctx), &served)
		if err != nil && !apierrors.IsNotFound(err) {
			return metav1.APIResource{}, err
		}
		known, _ = s.kinds.LoadOrStore(ref.APIVersion, served.APIResources)
	}
	for _, resource := range known.([]metav1.APIResource) {
		if resource.Kind == ref.Kind && !strings.Contains(resource.Name, "/") {
			return resource, nil
		}
	}
	return metav1.APIResource{}, fmt.Errorf("%s %s: %w", ref.APIVersion, ref.Kind, ErrUnknownKind)
}

func (s *Shard) resource(ctx context.Context, ref Ref) (dynamic.ResourceInterface, error) {
	version, err := schema.ParseGroupVersion(ref.APIVersion)
	if err != nil {
		return nil, err
	}
	resource, err := s.discover(ctx, ref)
	switch {
	case err != nil:
		return nil, err
	case resource.Namespaced && ref.Namespace == "":
		return nil, errors.New("it needs metadata.namespace")
	case !resource.Namespaced && ref.Namespace != "":
		return nil, errors.New("its kind has no namespace; remove metadata.namespace")
	}
	return s.objects.Resource(version.WithResource(resource.Name)).Namespace(ref.Namespace), nil
}

func decode(result rest.Result, into any) error {
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw()
	return json.Unmarshal(body, into)
}

// List calls each for every object of the kind that ref names, in its namespace
// or else in all. It reads a page at a time, from one snapshot of the shard,
// and decodes only what T holds.
func List[T any](ctx context.Context, s *Shard, ref Ref, each func(T)) error {
	resource, err := s.discover(ctx, ref)
	if err != nil {
		return fmt.Errorf("listing %ss: %w", ref.Kind, err)
	}
	for next := ""; ; {
		request := s.rest.Get().AbsPath(apiPath(ref.APIVersion)).NamespaceIfScoped(ref.Namespace, ref.Namespace != "").
			Resource(resource.Name).Param("limit", pageSize).Param("continue", next)
		var page struct {
			Kind     string          `json:"kind"`
			Metadata metav1.ListMeta `json:"metadata"`
			Items    []T             `json:"items"`
		}
		if err := decode(request.Do(ctx), &page); err != nil {
			return fmt.Errorf("listing %ss: %w", ref.Kind, err)
		}
		if page.Kind != ref.Kind+"List" {
			return fmt.Errorf("listing %ss: the answer is a %q, and no such list", ref.Kind, page.Kind)
		}
		for _, item := range page.Items {
			each(item)
		}
		if next = page.Metadata.Continue; next == "" {
			return nil
		}
	}
}

// EachSelectorSyncSet calls each for every SelectorSyncSet of the shard.
func (s *Shard) EachSelectorSyncSet(ctx context.Context, each func(SyncSet)) error {
	return List(ctx, s, SelectorSyncSetRef(""), each)
}

// EachSyncSet calls each for every SyncSet of the shard.
func (s *Shard) EachSyncSet(ctx context.Context, each func(SyncSet)) error {
	return List(ctx, s, Ref{APIVersion: hiveAPI, Kind: "SyncSet"}, each)
}

// Lasting reports whether an error will not go away by trying again.
func Lasting(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || errors.Is(err, ErrUnknownKind)
}
