package deploy

import (
	"context"
	"errors"

	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
)

// findIgnored returns what the clusters will lack of the plan's release, because
// addon-operator does not carry it out, and notes each difference.
//
// Confirming a release that is already there is a person's word that the clusters have
// been changed by hand.
func (d deployment) findIgnored(ctx context.Context, p plan) ([]addonform.Ignored, error) {
	var earlier []addonform.Ignored
	if migration := d.Status().Migration; migration != nil {
		earlier = migration.Ignored
	}

	form := p.mainSet()
	if !p.appliesAddonForm() || form.live == nil {
		return earlier, nil
	}
	if d.Confirmed && d.Status().RenderDigest == p.release.RenderDigest {
		return nil, nil
	}

	last, err := backup.Load(ctx, d.Session, backup.ReleaseOf(*form.live))
	if _, isLost := errors.AsType[*rollout.Refusal](err); isLost {
		d.Note("the last release is not in the backup, so what addon-operator does not carry out of this one is not known")
		return earlier, nil
	}
	if err != nil {
		return nil, err
	}

	ignored := addonform.IgnoredChanges(d.Addon, last, p.legacy, earlier)
	for _, difference := range ignored {
		d.Note("addon-operator does not carry out this release where the addon is installed: " + difference.String())
	}
	return ignored, nil
}
