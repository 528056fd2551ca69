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

// shard is a connection that stores nothing, to one shard of an environment.
type shard struct {
	*hive.Client
	site        rollout.Site
	environment config.Environment
}

// onShard returns a check that needs a connection to a shard.
func (d *doctor) onShard(name string, site rollout.Site, run func(context.Context, shard) checklist.Line) check {
	return d.inFleet(name+" "+site.Environment+"/"+site.Shard.Name, func(ctx context.Context) checklist.Line {
		if site.Shard.Paused {
			return checklist.Skip("it is paused").WithFix("run this again when it is not")
		}

		// A job's kubeconfig may be scoped to the environments of deploy jobs.
		const dryRun = true
		client, err := hive.Connect(site.Shard.KubeContext(), dryRun)
		if err != nil {
			return checklist.Skip("%v", err).WithFix("run this with the pipeline's kubeconfig in %s", kubeconfigVariable)
		}

		return run(ctx, shard{Client: client, site: site, environment: d.tree.Config.Environments[site.Environment]})
	})
}

func (d *doctor) checkShard(ctx context.Context, s shard) checklist.Line {
	kubeContext := s.site.Shard.KubeContext()
	namespace := s.site.Namespace

	needed, err := pipelinePermissions(namespace)
	if err != nil {
		return checklist.Skip("%v", err)
	}

	denied, err := deniedPermissions(ctx, s.Client, needed)
	if hive.IsPermanent(err) {
		return checklist.Fail("it refuses the credentials of the context %s", kubeContext).
			WithFix("give that context a new token of the service account %s", pipelineAccount)
	}
	if err != nil {
		return d.noAnswer(err)
	}

	missing, err := missingObjects(ctx, s.Client, namespace)
	if err != nil {
		return d.noAnswer(err)
	}

	if problems := slices.Concat(missing, describeDenied(denied)); len(problems) > 0 {
		return checklist.Fail("it is not ready for the context %s", kubeContext).
			WithDetails(problems...).
			WithFix("on a Hive shard, apply deploy/crd.yaml and deploy/roles.yaml with the namespace %s, "+
				"and use the service account %s", namespace, pipelineAccount)
	}

	return d.checkCRD(ctx, s, checklist.Pass("it has the CRDs, and grants all %d permissions", len(needed)))
}

// checkCRD returns the line of a shard that is otherwise ready. An old CRD fails it only
// if the environment uses what that cannot record.
func (d *doctor) checkCRD(ctx context.Context, s shard, ready checklist.Line) checklist.Line {
	const applyCRD = "apply this release's deploy/crd.yaml there"

	err := rollout.CheckCRD(ctx, new(rollout.Kubeconfig), s.site, "the reconciler")
	refusal, isRefused := errors.AsType[*rollout.Refusal](err)
	isOld := isRefused && refusal.Reason == rollout.OldCRD

	switch {
	case err == nil:
		return ready
	case !isOld:
		return d.noAnswer(err)
	case s.environment.Health != nil:
		return checklist.Fail("its AddonRollout CRD is too old for health gates").WithFix(applyCRD)
	case s.environment.ClusterAccess:
		return checklist.Fail("its AddonRollout CRD is too old for clusterAccess").WithFix(applyCRD)
	default:
		return ready.WithDetails("its AddonRollout CRD is too old for health gates, clusterAccess and the reconciler; " +
			"before you use one, " + applyCRD)
	}
}

// shardNotRead is the line of a check that depends on the shard's own.
func (d *doctor) shardNotRead(err error) checklist.Line {
	if hive.IsPermanent(err) {
		return checklist.Skip("the shard is not ready").WithFix("see the shard's own line")
	}

	return d.noAnswer(err)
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
