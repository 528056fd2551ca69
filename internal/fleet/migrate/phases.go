package migrate

import (
	"context"
	"errors"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// judge is the preflight. Phases 1 and 2 repeat it, since releases go on and
// clusters come and go. It returns the live legacy set and its Addon form.
func (m *migration) judge(ctx context.Context) (hive.SyncSet, addonform.Form, error) {
	legacy, err := m.recorded(ctx, hive.LegacySetName(m.Addon))
	if err != nil {
		return legacy, addonform.Form{}, err
	}
	form, err := backup.MarkedForm(m.Addon, legacy.Unstructured)
	if err != nil {
		return legacy, form, err
	}
	if err := syncset.CheckOtherOwners(ctx, m.Session, legacy); err != nil {
		return legacy, form, err
	}
	if early, err := m.Hive.SelectorSyncSet(ctx, form.SyncSet.GetName()); err != nil {
		return legacy, form, err
	} else if early != nil {
		return legacy, form, rollout.Refuse(rollout.OtherOwner, "%s exists, and this migration did not create it", early.Ref())
	}
	// Phase 3 must not be the first to learn that the shard rejects the form.
	if _, err := m.Hive.Preview(ctx, nil, form.SyncSet); err != nil {
		return legacy, form, err
	}
	var unconfirmed []string
	err = m.Await(ctx, func() (err error) {
		unconfirmed, err = m.checkOperator(ctx, legacy)
		return err
	})
	m.Note(unconfirmed...)
	return legacy, form, err
}

func (m *migration) preflight(ctx context.Context) error {
	legacy, form, err := m.judge(ctx)
	if err != nil {
		return err
	}
	m.Note(form.Notes...)
	m.Show(&legacy.Unstructured, &form.SyncSet)
	const summary = "addon-operator is ready, and the Addon accounts for the whole SelectorSyncSet"
	m.Done(summary, summary)
	if m.Status().Phase != rollout.Legacy {
		return nil
	}
	return m.Enter(ctx, rollout.Checked)
}

func (m *migration) upsert(ctx context.Context) error {
	legacy, _, err := m.judge(ctx)
	if err != nil {
		return err
	}
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		if status.Migration == nil {
			status.Migration = &rollout.Migration{Mode: legacy.Mode()}
		}
		status.Phase = rollout.Upserting
		status.Migration.Track(legacy.WithMode(hive.Upsert), clusters)
	})
	if err != nil {
		return err
	}
	upserted, err := syncset.SetMode(ctx, m.Session, legacy, hive.Upsert)
	if err != nil {
		return err
	}
	m.Show(&legacy.Unstructured, &upserted.Unstructured)
	if m.Apply {
		if _, err := (syncset.Gate{Session: m.Session, Set: upserted}).Wait(ctx); err != nil {
			return err
		}
	}
	m.Done("every cluster has seen "+legacy.GetName()+" in Upsert", "would switch "+legacy.GetName()+" to Upsert, and wait for every cluster")
	return m.wrote(ctx, rollout.Upserted, upserted)
}

// release stays in phase Upserted, where releases go on, for as long as the gate
// is closed, and goes back to it whenever the set is known to have survived.
func (m *migration) release(ctx context.Context) error {
	name := hive.LegacySetName(m.Addon)
	if m.Status().Phase == rollout.Releasing {
		gone, err := m.settleRelease(ctx)
		if err != nil || gone {
			m.Done(name+" was already deleted", name+" is already deleted")
			return err
		}
	}
	legacy, _, err := m.judge(ctx)
	if err != nil {
		return err
	}
	g := syncset.Gate{Session: m.Session, Set: legacy}
	clusters, err := g.Wait(ctx)
	if err != nil {
		return err
	}
	digest, err := backup.Store(ctx, m.Session, legacy.Unstructured)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		status.Phase, status.Migration.BackupDigest = rollout.Releasing, digest
		status.Migration.Track(legacy, clusters)
	})
	if err != nil {
		return err
	}
	m.Show(&legacy.Unstructured, nil)
	if err := g.Delete(ctx); err != nil {
		_, unsettled := m.settleRelease(ctx)
		return errors.Join(err, unsettled)
	}
	m.Done(fmt.Sprintf("%s is deleted, and backed up in %s; new installs and releases wait for %s", name, backup.Ref(m.Session), Adopt),
		"the gate is open; would back up and delete "+name)
	return m.released(ctx)
}

// settleRelease leaves phase Releasing, by whether the delete has happened.
func (m *migration) settleRelease(ctx context.Context) (gone bool, err error) {
	live, err := m.Hive.SelectorSyncSet(ctx, hive.LegacySetName(m.Addon))
	switch {
	case err != nil:
		return false, err
	case live == nil:
		return true, m.released(ctx)
	case live.GetDeletionTimestamp() != nil:
		return false, fmt.Errorf("%s is being deleted, and waits for the finalizers %v", live.Ref(), live.GetFinalizers())
	}
	return false, m.Enter(ctx, rollout.Upserted)
}

func (m *migration) released(ctx context.Context) error {
	return m.Save(ctx, func(status *rollout.Status) {
		status.Phase, status.SyncSet = rollout.Released, nil
		status.Replace(hive.LegacySetName(m.Addon), "")
	})
}

func (m *migration) adopt(ctx context.Context) error {
	var form hive.SyncSet
	var err error
	if m.Status().Phase == rollout.Adopted {
		form, err = m.adoptedForm(ctx)
	} else {
		form, err = m.createForm(ctx)
	}
	if err == nil {
		err = m.AwaitSync(ctx, form)
	}
	if err == nil {
		m.Done("the reachable clusters have the Addon, from "+form.GetName(), "would deliver the Addon with "+form.GetName())
	}
	return err
}

// createForm derives the Addon from the backup, which is what the clusters have.
func (m *migration) createForm(ctx context.Context) (set hive.SyncSet, err error) {
	if err := syncset.CheckLegacyGone(ctx, m.Session); err != nil {
		return set, err
	}
	legacy, err := backup.Load(ctx, m.Session, m.Status().Migration.BackupDigest)
	if err != nil {
		return set, err
	}
	form, err := backup.MarkedForm(m.Addon, legacy.Unstructured)
	if err != nil {
		return set, err
	}
	if err := syncset.CheckOtherOwners(ctx, m.Session, legacy); err != nil {
		return set, err
	}
	live, err := m.Hive.Get(ctx, hive.RefOf(form.SyncSet))
	if err != nil {
		return set, err
	}
	if live != nil && backup.ReleaseOf(*live) != backup.ReleaseOf(form.SyncSet) {
		return set, rollout.Refuse(rollout.OtherOwner, "%s exists, and this migration did not create it", hive.RefOf(*live))
	}
	if err := m.Enter(ctx, rollout.Adopting); err != nil {
		return set, err
	}
	m.Show(live, &form.SyncSet)
	if set, err = syncset.Recreate(ctx, m.Session, live, form.SyncSet); err != nil {
		return set, err
	}
	return set, m.Save(ctx, func(status *rollout.Status) {
		status.Phase, status.SyncSet = rollout.Adopted, rollout.WrittenOf(set)
		status.Replace(legacy.GetName(), set.GetName())
	})
}
