package migrate

import (
	"context"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// preflight checks that the addon can migrate, and shows the Addon form that it
// would get. It changes only the record.
func (m *migration) preflight(ctx context.Context) error {
	legacy, err := m.readRecordedSet(ctx, hive.LegacySetName(m.Addon))
	if err != nil {
		return err
	}
	form, err := m.checkCanMigrate(ctx, legacy)
	if err != nil {
		return err
	}

	if err := m.noteUnhealthy(ctx, legacy); err != nil {
		return err
	}
	if why := m.whyNamespacesAreAtRisk(legacy); why != "" && !m.ClusterAccess {
		m.Note(fmt.Sprintf("%s will need a confirmation: %s", Upsert, why))
	}

	const summary = "addon-operator is ready, and the Addon accounts for the whole SelectorSyncSet"
	m.Note(form.Notes...)
	m.ShowChange(&legacy.Unstructured, &form.SyncSet)
	m.Summarize(summary, summary)

	// Running the preflight again must not take a later phase back.
	if m.Status().Phase != rollout.Legacy {
		return nil
	}
	return m.SavePhase(ctx, rollout.Checked)
}

// checkCanMigrate holds the preflight's checks, the cheapest first. Upsert and Release
// repeat them, because releases go on and clusters come and go. It returns the Addon form.
func (m *migration) checkCanMigrate(ctx context.Context, legacy hive.SyncSet) (addonform.Form, error) {
	form, err := backup.AnnotatedForm(m.Addon, legacy.Unstructured)
	if err != nil {
		return addonform.Form{}, err
	}

	if m.ClusterAccess {
		if err := m.RequireNewCRD(ctx, "clusterAccess"); err != nil {
			return addonform.Form{}, err
		}
	}
	if err := syncset.CheckOtherOwners(ctx, m.Session, legacy); err != nil {
		return addonform.Form{}, err
	}
	if err := m.checkCanCreate(ctx, form.SyncSet); err != nil {
		return addonform.Form{}, err
	}
	if err := m.checkOperator(ctx, legacy); err != nil {
		return addonform.Form{}, err
	}
	return form, m.checkApprovals(ctx, legacy)
}

// checkCanCreate fails if the Addon form's name is taken, or the shard rejects
// the form. Adopt must not be the first to learn that: by then the legacy set is gone.
func (m *migration) checkCanCreate(ctx context.Context, form hive.Object) error {
	existing, err := hive.GetSet(ctx, m.Hive, form.GetName())
	if err != nil {
		return err
	}
	if existing != nil {
		return refuseForeignForm(existing.Ref())
	}

	_, err = m.Hive.Preview(ctx, nil, form)
	return err
}

func refuseForeignForm(ref hive.Ref) error {
	return rollout.Refuse(rollout.OtherOwner, "%s exists, and this migration did not create it", ref)
}
