package migrate

// A reinstall looks as healthy as an adoption. Only an object's UID shows that it is the
// one from before.

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/words"
)

// uidLength is how much of a UID is kept: 48 of its random bits, so that those of a
// large shard fit in a Secret.
const uidLength = 13

// survey is what a cluster has before a migration.
type survey struct {
	uids     map[string]string
	hasAddon bool
}

// recordUIDs stores the UIDs of the legacy set's objects on each cluster that has none
// stored. It returns how many have, and names those that sleep. Without cluster access
// it does nothing.
func (m *migration) recordUIDs(ctx context.Context, legacy hive.SyncSet) (recorded int, asleep []string, err error) {
	if migration := m.Status().Migration; migration != nil {
		recorded = migration.UIDsRecorded
	}
	if !m.ClusterAccess {
		return recorded, nil, nil
	}

	// Any that the record does not count are those of an earlier migration.
	uids := backup.UIDs{}
	if recorded > 0 {
		uids, err = backup.LoadUIDs(ctx, m.Session)
		if err != nil {
			return 0, nil, err
		}
	}

	clusters, err := m.clustersWithAddon(ctx, legacy)
	if err != nil {
		return 0, nil, err
	}
	clusters = slices.DeleteFunc(clusters, func(cluster hive.Cluster) bool { return uids[cluster.Name] != nil })

	asleep, err = m.survey(ctx, legacy, clusters, uids)
	if err != nil || len(asleep) == len(clusters) {
		return len(uids), asleep, err
	}
	return len(uids), asleep, backup.StoreUIDs(ctx, m.Session, uids)
}

// survey adds the UIDs of the clusters that are awake, and names the others. It also takes
// an earlier Addon's labels off namespaces, in case the record does not know of that one.
func (m *migration) survey(
	ctx context.Context, legacy hive.SyncSet, clusters []hive.Cluster, uids backup.UIDs,
) (asleep []string, err error) {
	visits, err := visitAll(ctx, m, clusters, func(ctx context.Context, spoke hive.Spoke) (survey, error) {
		hasAddon, err := m.unlabelUnlessAdopted(ctx, spoke)
		if err != nil || hasAddon {
			return survey{hasAddon: hasAddon}, err
		}

		found, err := readUIDs(ctx, spoke, legacy)
		return survey{uids: found}, err
	})
	if err != nil {
		return nil, err
	}

	var unreached, withAddon []string
	for _, v := range visits {
		switch {
		case v.cluster.Asleep():
			asleep = append(asleep, v.describe(v.err.Error()))
		case v.err != nil:
			unreached = append(unreached, v.describe(v.err.Error()))
		case v.found.hasAddon:
			withAddon = append(withAddon, v.cluster.Name)
		default:
			uids[v.cluster.Name] = v.found.uids
		}
	}

	if len(withAddon) > 0 {
		return nil, rollout.Refuse(rollout.OtherOwner, "these clusters already have an Addon %s", m.Addon).IfAny(withAddon)
	}
	return asleep, refuseUnreached("record its UIDs", unreached)
}

// requireUIDs waits until those of every cluster with the addon are recorded.
func (m *migration) requireUIDs(ctx context.Context, legacy hive.SyncSet) error {
	recorded, asleep, err := m.recordUIDs(ctx, legacy)
	if err != nil {
		return err
	}

	err = m.Save(ctx, func(status *rollout.Status) {
		status.Migration.UIDsRecorded = recorded
	})
	if err != nil {
		return err
	}
	return refuseUnreached("record its UIDs", asleep)
}

// readUIDs leaves out an object that is missing, or is being deleted.
func readUIDs(ctx context.Context, spoke hive.Spoke, legacy hive.SyncSet) (map[string]string, error) {
	uids := map[string]string{}
	for _, ref := range hive.RefsOf(legacy.Resources()) {
		object, err := getIfServed(ctx, spoke, ref)
		if err != nil {
			return nil, err
		}
		if object != nil && object.GetDeletionTimestamp() == nil {
			uids[ref.String()] = fmt.Sprintf("%.*s", uidLength, object.GetUID())
		}
	}
	return uids, nil
}

// proveUIDs refuses unless each object that the release still has is the one from before
// the migration. It returns the end of a summary, or "".
func (m *migration) proveUIDs(ctx context.Context, form hive.SyncSet) (string, error) {
	if !m.ClusterAccess {
		return "", nil
	}
	if m.Status().Migration.UIDsRecorded == 0 {
		m.Note("no UIDs were recorded before this migration, so none are compared")
		return "", nil
	}

	proof, err := m.compareUIDs(ctx, form)
	if err != nil {
		return "", err
	}
	if len(proof.lost) == 0 {
		return fmt.Sprintf("; %s on %s kept their UIDs",
			words.Count(proof.objects, "object"), words.Count(proof.clusters, "cluster")), nil
	}

	// A confirmation counts only once a person can have read what was lost.
	if m.Confirmed && m.Status().BlockedBy() == rollout.Replaced {
		m.Note(proof.lost...)
		return "; a person has accepted that not every UID was kept", nil
	}
	return "", rollout.Refuse(rollout.Replaced, "not every object is the one from before the migration; "+
		"look at those clusters, then run this job again with --confirm%s", m.howToConfirm(Verify)).IfAny(proof.lost)
}

// proof counts what has kept its UID, and names what has not.
type proof struct {
	clusters int
	objects  int
	lost     []string
}

func (m *migration) compareUIDs(ctx context.Context, form hive.SyncSet) (proof, error) {
	before, err := backup.LoadUIDs(ctx, m.Session)
	if err != nil {
		return proof{}, err
	}
	if len(before) == 0 {
		return proof{lost: []string{"the recorded UIDs are missing or damaged"}}, nil
	}

	legacy, err := backup.Load(ctx, m.Session, backup.ReleaseOf(form.Unstructured))
	if err != nil {
		return proof{}, err
	}
	clusters, err := m.clustersWithAddon(ctx, form)
	if err != nil {
		return proof{}, err
	}

	// A cluster that got the addon since has nothing to compare.
	clusters = slices.DeleteFunc(clusters, func(cluster hive.Cluster) bool { return before[cluster.Name] == nil })
	visits, err := visitAll(ctx, m, clusters, func(ctx context.Context, spoke hive.Spoke) (map[string]string, error) {
		return readUIDs(ctx, spoke, legacy)
	})
	if err != nil {
		return proof{}, err
	}

	var p proof
	var unreached []string
	for _, v := range visits {
		if v.err != nil {
			unreached = append(unreached, v.describe(v.err.Error()))
			continue
		}
		p.add(v, before[v.cluster.Name], hive.RefsOf(legacy.Resources()))
	}
	return p, refuseUnreached("compare its UIDs", unreached)
}

func (p *proof) add(now visit[map[string]string], before map[string]string, refs []hive.Ref) {
	p.clusters++

	for _, ref := range refs {
		name := ref.String()
		switch {
		case before[name] == "":
		case now.found[name] == before[name]:
			p.objects++
		case now.found[name] == "":
			p.lost = append(p.lost, now.describe(name+" is gone"))
		default:
			p.lost = append(p.lost, now.describe(name+" has another UID"))
		}
	}
}
