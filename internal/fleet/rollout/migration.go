package rollout

import (
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
)

// Migration is the state of a migration, from its first write.
type Migration struct {
	// Mode is the one that the release last deployed asks for. A rollback returns to it.
	Mode hive.Mode `json:"mode"`
	// BackupDigest picks that release from the backup Secret.
	BackupDigest string `json:"backupDigest,omitempty"`
	// Clusters were selected when scoper last saw the set in Upsert.
	Clusters []string `json:"clusters,omitempty"`
	// LeftBehind lost their label during that time, and so kept the addon.
	LeftBehind []string `json:"leftBehind,omitempty"`
	// AddonsToOrphan are the clusters where a rollback leaves an Addon.
	AddonsToOrphan []string `json:"addonsToOrphan,omitempty"`
	// UIDsRecorded counts the clusters whose UIDs were read before the legacy set went.
	UIDsRecorded int `json:"uidsRecorded,omitempty"`
	// Ignored is what releases have changed, and addon-operator does not carry out.
	Ignored []addonform.Ignored `json:"ignored,omitempty"`
}

// TrackClusters updates Clusters and LeftBehind from the addon's main set. A
// cluster is left behind if the set selected it in Upsert and has stopped
// selecting it: removing a label uninstalls nothing in that mode. A set with an
// invalid selector changes nothing.
func (m *Migration) TrackClusters(set hive.SyncSet, clusters []hive.Cluster) {
	selected, err := set.Selected(clusters)
	if err != nil {
		return
	}

	selectedInUpsert := map[string]bool{}
	for _, name := range slices.Concat(m.Clusters, m.LeftBehind) {
		selectedInUpsert[name] = true
	}

	m.Clusters = nil
	if set.Mode() == hive.Upsert {
		for _, cluster := range selected {
			m.Clusters = append(m.Clusters, cluster.Name)
		}
	}

	m.LeftBehind = nil
	stillSelected := ClusterNames(selected)
	for _, cluster := range clusters {
		lostLabel := selectedInUpsert[cluster.Name] && !stillSelected[cluster.Name]
		if lostLabel && cluster.Serving() {
			m.LeftBehind = append(m.LeftBehind, cluster.Name)
		}
	}
}
