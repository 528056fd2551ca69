package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/client/gitlab"
	"scoper/internal/format/words"
	"scoper/internal/output/checklist"
)

// productionTier is the deployment tier that a group protects.
const productionTier = "production"

// maxDetails is how many items a line lists.
const maxDetails = 8

// checkProduction says what keeps people from starting the jobs that change production.
func (d *doctor) checkProduction(ctx context.Context) checklist.Line {
	const protectTier = "have an Owner protect the deployment tier " + productionTier +
		" in a group above the project, which covers every name"

	if !d.access.settings.IsPremium {
		return checklist.Pass("only the default branch protects it, as protected environments need Premium: " +
			"whoever may merge may deploy")
	}

	group, groupErr := d.groupThatProtectsProduction(ctx)
	if group != "" {
		return checklist.Pass("the group %s protects the deployment tier %s", group, productionTier)
	}

	protected, err := d.access.client.ProtectedEnvironments(ctx)
	if err != nil {
		return d.requestError(err, gitlab.Maintainer)
	}

	all := d.children.production
	open := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(protected, name) })
	if len(open) == 0 {
		return checklist.Pass("protected by name (%s); a new addon or a packed job will have another",
			words.Count(len(all), "environment"))
	}

	if i := slices.IndexFunc(protected, func(name string) bool { return strings.Contains(name, "*") }); i >= 0 {
		return checklist.Fail("%s protects nothing, as GitLab takes the name literally", protected[i]).WithFix(protectTier)
	}

	found := fmt.Sprintf("the project protects %d of its %s", len(all)-len(open), words.Count(len(all), "environment"))

	switch {
	case errors.Is(groupErr, gitlab.ErrNotAllowed):
		return checklist.Skip("%s, and only an Owner sees what its groups protect", found).
			WithFix("run this once on your own machine, with the token of an Owner of the top group")
	case groupErr != nil:
		return d.noAnswer(groupErr)
	default:
		return checklist.Fail("%s, and no group protects the tier; whoever may merge may deploy to", found).
			WithDetails(shortened(open)...).
			WithFix("%s; or protect each of these under Settings > CI/CD", protectTier)
	}
}

// groupThatProtectsProduction returns such a group. If it finds none, the error says
// why some could not be asked.
func (d *doctor) groupThatProtectsProduction(ctx context.Context) (string, error) {
	var lastErr error

	for _, group := range d.access.settings.Groups {
		tiers, err := d.access.client.ProtectedTiers(ctx, group)
		if slices.Contains(tiers, productionTier) {
			return group, nil
		}

		// A private group is not found by those who are members of the project alone.
		if errors.Is(err, gitlab.ErrNotFound) {
			err = gitlab.ErrNotAllowed
		}
		if err != nil {
			lastErr = err
		}
	}

	return "", lastErr
}

// shortened returns the first of some items, and says how many more there are.
func shortened(items []string) []string {
	if len(items) <= maxDetails {
		return items
	}

	more := fmt.Sprintf("and %d more", len(items)-maxDetails)

	return append(slices.Clone(items[:maxDetails]), more)
}
