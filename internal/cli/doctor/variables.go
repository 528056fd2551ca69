package doctor

import (
	"context"
	"maps"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"

	"scoper/internal/client/gitlab"
	"scoper/internal/client/oci"
	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/output/checklist"
	"scoper/internal/pipeline"
	"scoper/internal/release/promote"
)

const (
	kubeconfigVariable = "KUBECONFIG"
	confirmVariable    = "SCOPER_CONFIRM"
	loginFileVariable  = "REGISTRY_AUTH_FILE"
)

const variablesPage = "Settings > CI/CD > Variables"

// variables are the CI/CD variables that the project's jobs get, as far as the token may see.
type variables struct {
	// err says why the project's own could not be listed.
	err error
	// list has the project's first, and then each group's. One that a nearer one
	// overrides still counts: a job that is not given the nearer one gets it.
	list []gitlab.Variable
	// hiddenGroup is a group whose variables could not be listed, or "".
	hiddenGroup string
}

func (d *doctor) listVariables(ctx context.Context) variables {
	var found variables

	found.list, found.err = d.access.client.Variables(ctx)
	if found.err != nil {
		return found
	}

	for _, group := range d.access.settings.Groups {
		inherited, err := d.access.client.GroupVariables(ctx, group)
		if err != nil {
			found.hiddenGroup = group
		}
		found.list = append(found.list, inherited...)
	}

	return found
}

// named returns the variables that have any of the names. One name may have several scopes.
func (v variables) named(names ...string) []gitlab.Variable {
	return slices.DeleteFunc(slices.Clone(v.list), func(variable gitlab.Variable) bool {
		return !slices.Contains(names, variable.Name)
	})
}

// variableChecks has a check for each secret that the configuration calls for.
func (d *doctor) variableChecks() []check {
	checks := []check{d.variableCheck(gitlab.TokenVariable, d.checkCommentVariable)}
	if d.tree == nil {
		return checks
	}

	if d.tree.Config.Promote != nil {
		checks = append(checks, d.variableCheck(promote.TokenVariable, checkPromoteVariable))
	}
	if d.hasShards() {
		checks = append(checks, d.variableCheck(kubeconfigVariable, checkKubeconfigVariable))
	}
	if d.hasShards() || d.publishes() {
		checks = append(checks, d.variableCheck("leftovers", checkLeftovers))
	}
	if d.publishes() {
		checks = append(checks, d.variableCheck("OCM credentials", checkOCMVariables))
	}
	if len(d.registries) > 0 {
		checks = append(checks, d.variableCheck("registry logins", d.checkLoginVariables))
	}

	return checks
}

func (d *doctor) variableCheck(title string, review func(variables) checklist.Line) check {
	return d.inProject(title, func(context.Context) checklist.Line {
		found := d.variables()
		if found.err != nil {
			return d.requestError(found.err, gitlab.Maintainer)
		}

		return review(found)
	})
}

// missing is the line for a variable that jobs need, and that no list holds.
func (v variables) missing(fix string) checklist.Line {
	if v.hiddenGroup != "" {
		return checklist.Skip("the project has none, and only an Owner sees those of %s", v.hiddenGroup).
			WithFix("unless a group has it, %s", fix)
	}

	return checklist.Fail("neither the project nor its groups have it").WithFix("%s", fix)
}

func (d *doctor) checkCommentVariable(found variables) checklist.Line {
	stored := found.named(gitlab.TokenVariable)
	if len(stored) == 0 {
		return found.missing(storeCommentToken)
	}

	// The jobs that comment have no environment.
	isForAll := func(v gitlab.Variable) bool { return v.Scope == gitlab.EveryEnvironment }
	i := slices.IndexFunc(stored, func(v gitlab.Variable) bool { return isForAll(v) && !v.Protected })

	switch {
	case !slices.ContainsFunc(stored, isForAll):
		return checklist.Fail("only the environment %s gets it", stored[0].Scope).
			WithFix("give it to all environments under %s", variablesPage)
	case i < 0:
		return checklist.Fail("it is protected, so merge requests get no comment").WithFix(storeCommentToken)
	case !stored[i].Masked:
		return checklist.Fail("it is not masked, so a script may print it").WithFix("mask it under %s", variablesPage)
	default:
		return checklist.Pass("masked, and merge requests get it")
	}
}

func checkPromoteVariable(found variables) checklist.Line {
	stored := found.named(promote.TokenVariable)
	if len(stored) == 0 {
		return found.missing(storePromoteToken)
	}

	return requireProtected(stored, "push to the receiving project")
}

func checkKubeconfigVariable(found variables) checklist.Line {
	stored := found.named(kubeconfigVariable)
	if len(stored) == 0 {
		return checklist.Skip("no such variable is to be seen").
			WithFix("unless a group or the runner provides it, store the kubeconfig in a protected variable of type File")
	}

	holdsContent := func(v gitlab.Variable) bool { return !v.IsFile && v.Contains("\n") }
	protection := requireProtected(stored, "change the shards")
	if protection.Status == checklist.Passed && slices.ContainsFunc(stored, holdsContent) {
		return checklist.Fail("it holds a kubeconfig, where jobs expect the path of one").
			WithFix("change its type to File under %s", variablesPage)
	}

	return protection
}

// checkOCMVariables wants some credentials protected. Others may be open to merge
// requests, whose sku rule only reads.
func checkOCMVariables(found variables) checklist.Line {
	stored := found.named(ocm.ClientSecretVariable, ocm.TokenVariable)

	switch {
	case len(stored) == 0:
		return found.missing(setCredentials + ", as protected variables under " + variablesPage)
	case slices.ContainsFunc(stored, func(v gitlab.Variable) bool { return v.Protected }):
		return checklist.Pass("there are protected ones")
	default:
		return requireProtected(stored, "change addons in OCM")
	}
}

func (d *doctor) publishes() bool {
	environments := slices.Collect(maps.Values(d.tree.Config.Environments))

	return slices.ContainsFunc(environments, func(e config.Environment) bool { return e.OCM != nil })
}

// checkLeftovers looks for a choice that was meant for one manual job, and holds for all.
func checkLeftovers(found variables) checklist.Line {
	stored := found.named(confirmVariable, pipeline.AddonsVariable)
	if len(stored) > 0 {
		return checklist.Fail("%s is stored, so it applies to every later job too", stored[0].Name).
			WithFix("delete it under %s", variablesPage)
	}

	return checklist.Pass("neither %s nor %s is stored", confirmVariable, pipeline.AddonsVariable)
}

// checkLoginVariables wants the login that pushes protected, and the one that reads not.
func (d *doctor) checkLoginVariables(found variables) checklist.Line {
	// The runner pulls the jobs' images with the same variable, perhaps from elsewhere.
	pushLogins := slices.DeleteFunc(found.named(oci.AuthVariable, loginFileVariable), func(v gitlab.Variable) bool {
		isForIt := func(registry name.Repository) bool { return v.Contains(registry.RegistryStr()) }

		return !v.Hidden && !slices.ContainsFunc(d.registries, isForIt)
	})
	readLogins := found.named(oci.ReadAuthVariable)

	protection := requireProtected(pushLogins, "push images, if that account may")

	switch {
	case protection.Status == checklist.Failed:
		return protection.WithFix("%s; merge requests can have a read-only login in %s", protection.Fix, oci.ReadAuthVariable)
	case slices.ContainsFunc(readLogins, func(v gitlab.Variable) bool { return v.Protected }):
		return checklist.Fail("%s is protected, so merge requests do not get it", oci.ReadAuthVariable).
			WithFix("see that its account can only read, and unprotect it under %s", variablesPage)
	case len(pushLogins) == 0:
		return checklist.Skip("no variable with a login for the registry is to be seen").
			WithFix("unless a group, the runner or a script signs in, store one in the protected variable %s", oci.AuthVariable)
	case len(readLogins) == 0:
		return checklist.Pass("%s is protected; without %s, merge requests see only public images",
			pushLogins[0].Name, oci.ReadAuthVariable)
	default:
		return checklist.Pass("%s is protected, and merge requests get %s", pushLogins[0].Name, oci.ReadAuthVariable)
	}
}

// requireProtected fails unless all the variables are protected. power is what they allow.
func requireProtected(stored []gitlab.Variable, power string) checklist.Line {
	for _, variable := range stored {
		if !variable.Protected {
			return checklist.Fail("%s is not protected, so anyone who can push a branch can %s", variable.Name, power).
				WithFix("protect it under %s, and replace the credentials", variablesPage)
		}
	}

	return checklist.Pass("protected")
}
