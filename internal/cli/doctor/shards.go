package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"scoper/deploy"
	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
	"scoper/internal/output/checklist"
)

// pipelineAccount is the name of the service account that jobs use, and of its roles.
const pipelineAccount = "scoper-pipeline"

// reviewsAtOnce limits the questions that one shard gets at a time.
const reviewsAtOnce = 8

func (d *doctor) hasShards() bool {
	if d.tree == nil {
		return false
	}

	for _, environment := range d.tree.Config.Environments {
		if len(environment.Shards) > 0 {
			return true
		}
	}

	return false
}

func (d *doctor) checkShard(ctx context.Context, environment config.Environment, settings config.Shard) checklist.Line {
	if settings.Paused {
		return checklist.Skip("it is paused").WithFix("run this again when it is not")
	}

	// A job's kubeconfig may be scoped to the environments of deploy jobs.
	shard, err := hive.Connect(settings.KubeContext(), true)
	if err != nil {
		return checklist.Skip("%v", err).WithFix("run this with the pipeline's kubeconfig in %s", kubeconfigVariable)
	}

	namespace := environment.RecordNamespace()
	needed, err := pipelinePermissions(namespace)
	if err != nil {
		return checklist.Skip("%v", err)
	}

	denied, err := deniedPermissions(ctx, shard, needed)
	if hive.IsPermanent(err) {
		return checklist.Fail("it refuses the credentials of the context %s", settings.KubeContext()).
			WithFix("give that context a new token of the service account %s", pipelineAccount)
	}
	if err != nil {
		return d.noAnswer(err)
	}

	missing, err := missingObjects(ctx, shard, namespace)
	if err != nil {
		return d.noAnswer(err)
	}

	if problems := slices.Concat(missing, describeDenied(denied)); len(problems) > 0 {
		return checklist.Fail("it is not ready for the context %s", settings.KubeContext()).
			WithDetails(problems...).
			WithFix("on a Hive shard, apply deploy/crd.yaml and deploy/roles.yaml with the namespace %s, "+
				"and use the service account %s", namespace, pipelineAccount)
	}

	return checklist.Pass("it has the CRDs, and grants all %d permissions", len(needed))
}

// role is the part of a Role or ClusterRole that says what it allows.
type role struct {
	Kind     string
	Metadata struct{ Name string }
	Rules    []struct {
		APIGroups []string `yaml:"apiGroups"`
		Resources []string
		Verbs     []string
	}
}

// pipelinePermissions lists what deploy/roles.yaml grants the pipeline, if its records
// are in the given namespace.
func pipelinePermissions(namespace string) ([]hive.Permission, error) {
	var permissions []hive.Permission

	decoder := yaml.NewDecoder(bytes.NewReader(deploy.Roles))
	for {
		var r role

		err := decoder.Decode(&r)
		if errors.Is(err, io.EOF) {
			return permissions, nil
		}
		if err != nil {
			return nil, fmt.Errorf("reading deploy/roles.yaml: %w", err)
		}

		if r.Metadata.Name == pipelineAccount {
			permissions = append(permissions, r.permissions(namespace)...)
		}
	}
}

func (r role) permissions(namespace string) []hive.Permission {
	if r.Kind == "ClusterRole" {
		namespace = ""
	}

	var permissions []hive.Permission
	for _, rule := range r.Rules {
		for _, group := range rule.APIGroups {
			for _, path := range rule.Resources {
				resource, subresource, _ := strings.Cut(path, "/")

				for _, verb := range rule.Verbs {
					permissions = append(permissions, hive.Permission{
						Verb:        verb,
						Group:       group,
						Resource:    resource,
						Subresource: subresource,
						Namespace:   namespace,
					})
				}
			}
		}
	}

	return permissions
}

// deniedPermissions returns, in order, those that the shard does not grant.
func deniedPermissions(ctx context.Context, shard *hive.Client, needed []hive.Permission) ([]hive.Permission, error) {
	allowed := make([]bool, len(needed))

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(reviewsAtOnce)
	for i, permission := range needed {
		group.Go(func() error {
			var err error
			allowed[i], err = shard.Allows(ctx, permission)

			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	var denied []hive.Permission
	for i, permission := range needed {
		if !allowed[i] {
			denied = append(denied, permission)
		}
	}

	return denied, nil
}

// describeDenied gives each resource one line, with all its verbs.
func describeDenied(denied []hive.Permission) []string {
	var objects []string
	verbs := map[string][]string{}

	for _, permission := range denied {
		object := permission.Object()
		if verbs[object] == nil {
			objects = append(objects, object)
		}
		verbs[object] = append(verbs[object], permission.Verb)
	}

	var lines []string
	for _, object := range objects {
		lines = append(lines, fmt.Sprintf("may not %s %s", strings.Join(verbs[object], ", "), object))
	}

	return lines
}

// missingObjects describes the CRDs that a shard lacks, and the namespace of the records.
func missingObjects(ctx context.Context, shard *hive.Client, namespace string) ([]string, error) {
	var missing []string

	for _, kind := range append(hive.Kinds(), rollout.Kind()) {
		isServed, err := shard.Serves(ctx, kind)
		if err != nil {
			return nil, err
		}
		if !isServed {
			missing = append(missing, fmt.Sprintf("no CRD for %s (%s)", kind.Kind, kind.APIVersion))
		}
	}

	// The pipeline's account may not look, but it has its Role only if the namespace exists.
	found, err := shard.Get(ctx, hive.NamespaceRef(namespace))
	if err != nil && !apierrors.IsForbidden(err) {
		return nil, err
	}
	if err == nil && found == nil {
		missing = append(missing, "no namespace "+namespace)
	}

	return missing, nil
}
