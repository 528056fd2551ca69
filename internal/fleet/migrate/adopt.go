package migrate

import (
	"context"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// adopt creates the Addon form, unless an earlier job has, and waits until the
// reachable clusters have it.
func (m *migration) adopt(ctx context.Context) error {
	var form hive.SyncSet
	var err error
	if m.Status().Phase == rollout.Adopted {
		form, err = m.readAdoptedForm(ctx)
	} else {
		form, err = m.createForm(ctx)
	}
	if err != nil {
		return err
	}

	if err := m.CheckSynced(ctx, form); err != nil {
		return err
	}

	m.Summarize(
		"the reachable clusters have the Addon, from "+form.GetName(),
		"would deliver the Addon with "+form.GetName(),
	)
	return nil
}

// createForm applies the Addon form, and records phase Adopted. It derives the
// form from the backup, because that release is the one that the clusters have.
func (m *migration) createForm(ctx context.Context) (hive.SyncSet, error) {
	if err := syncset.CheckLegacyGone(ctx, m.Session); err != nil {
		return hive.SyncSet{}, err
	}

	legacy, err := backup.Load(ctx, m.Session, m.Status().Migration.BackupDigest)
	if err != nil {
		return hive.SyncSet{}, err
	}
	form, err := backup.AnnotatedForm(m.Addon, legacy.Unstructured)
	if err != nil {
		return hive.SyncSet{}, err
	}
	if err := syncset.CheckOtherOwners(ctx, m.Session, legacy); err != nil {
		return hive.SyncSet{}, err
	}
	if err := m.checkFormerNamespaces(ctx, legacy); err != nil {
		return hive.SyncSet{}, err
	}

	// A job that was killed may have created the form, but only from this release.
	live, err := m.Hive.Get(ctx, hive.RefOf(form.SyncSet))
	if err != nil {
		return hive.SyncSet{}, err
	}
	if live != nil && backup.ReleaseOf(*live) != backup.ReleaseOf(form.SyncSet) {
		return hive.SyncSet{}, refuseForeignForm(hive.RefOf(*live))
	}

	if err := m.SavePhase(ctx, rollout.Adopting); err != nil {
		return hive.SyncSet{}, err
	}
	m.ShowChange(live, &form.SyncSet)
	created, err := syncset.Apply(ctx, m.Session, live, form.SyncSet)
	if err != nil {
		return hive.SyncSet{}, err
	}

	err = m.Save(ctx, func(status *rollout.Status) {
		status.Phase = rollout.Adopted
		status.SyncSet = rollout.VersionOf(created)
		status.RemoveAppliedSet(legacy.GetName())
		status.AddAppliedSet(created.GetName())
	})
	return created, err
}

// readAdoptedForm returns the live Addon form. It refuses if the legacy set is
// back, or the form is not as scoper left it.
func (m *migration) readAdoptedForm(ctx context.Context) (hive.SyncSet, error) {
	if err := syncset.CheckLegacyGone(ctx, m.Session); err != nil {
		return hive.SyncSet{}, err
	}
	return m.readRecordedSet(ctx, hive.AddonSetName(m.Addon))
}
