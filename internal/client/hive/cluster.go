package hive

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The annotations of a ClusterDeployment that change what Hive does with it.
const (
	relocateAnnotation       = "hive.openshift.io/relocate"
	fakeClusterAnnotation    = "hive.openshift.io/fake-cluster"
	syncSetPauseAnnotation   = "hive.openshift.io/syncset-pause"
	reconcilePauseAnnotation = "hive.openshift.io/reconcile-pause"
)

// Cluster is a ClusterDeployment together with its ClusterSync. For a
// ClusterSync that has no ClusterDeployment, only Name and Entries are set.
type Cluster struct {
	Name      string // namespace/name
	ID        string // the cluster's _id in metrics
	Labels    map[string]string
	Installed bool
	Deleting  bool
	// Relocating clusters are being moved from one shard to another.
	Relocating bool
	// Fake clusters do not exist. Hive reports success for them all the same.
	Fake bool
	// NotSyncedReason says why Hive does not sync the cluster: it is "relocating", "paused",
	// "hibernating" or "unreachable". It is empty if Hive does sync it.
	NotSyncedReason string
	// Entries has what Hive last did, by the name of the SelectorSyncSet.
	Entries map[string]Entry

	// kubeconfig names the Secret with which Hive itself reaches the cluster.
	kubeconfig Ref
	// server is the address that Hive uses in place of the kubeconfig's, or "".
	server string
}

// Asleep reports whether Hive does not sync the cluster.
func (c Cluster) Asleep() bool { return c.NotSyncedReason != "" }

// Serving reports whether the cluster is installed and not being deleted.
func (c Cluster) Serving() bool { return c.Installed && !c.Deleting }

// Clusters returns every cluster of the shard, sorted by name. It takes two paged
// lists, however many clusters there are.
func (c *Client) Clusters(ctx context.Context) ([]Cluster, error) {
	byName := map[string]Cluster{}

	deployments := Ref{APIVersion: hiveAPI, Kind: "ClusterDeployment"}
	err := list(ctx, c, deployments, func(deployment clusterDeployment) {
		cluster := deployment.cluster()
		byName[cluster.Name] = cluster
	})
	if err != nil {
		return nil, err
	}

	// A ClusterSync has the namespace and name of its ClusterDeployment.
	syncs := Ref{APIVersion: hiveInternalAPI, Kind: clusterSyncKind}
	err = list(ctx, c, syncs, func(sync clusterSync) {
		name := sync.Metadata.namespacedName()
		cluster := byName[name]
		cluster.Name = name
		cluster.Entries = sync.Status.value.SelectorSyncSets.value
		byName[name] = cluster
	})
	if err != nil {
		return nil, err
	}

	for name := range byName {
		if strings.HasPrefix(name, "/") || strings.HasSuffix(name, "/") {
			return nil, fmt.Errorf("a cluster lacks its name or namespace: %w", errIncomplete)
		}
	}

	return slices.SortedFunc(maps.Values(byName), func(a, b Cluster) int {
		return cmp.Compare(a.Name, b.Name)
	}), nil
}

// clusterDeployment is the part of Hive's ClusterDeployment that scoper reads.
type clusterDeployment struct {
	Metadata metadata                `json:"metadata"`
	Spec     notNull[deploymentSpec] `json:"spec"`
	Status   struct {
		Conditions []condition `json:"conditions"`
	} `json:"status"`
}

type deploymentSpec struct {
	Installed       notNull[bool] `json:"installed"`
	PowerState      string        `json:"powerState"`
	ClusterMetadata struct {
		ClusterID       string `json:"clusterID"`
		AdminKubeconfig struct {
			Name string `json:"name"`
		} `json:"adminKubeconfigSecretRef"`
	} `json:"clusterMetadata"`
	ControlPlane struct {
		APIURLOverride string `json:"apiURLOverride"`
	} `json:"controlPlaneConfig"`
}

type condition struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// cluster returns the Cluster that d describes, without its Entries.
func (d clusterDeployment) cluster() Cluster {
	return Cluster{
		Name:            d.Metadata.namespacedName(),
		ID:              d.Spec.value.ClusterMetadata.ClusterID,
		Labels:          d.Metadata.Labels.value,
		Installed:       d.Spec.value.Installed.value,
		Deleting:        d.Metadata.DeletionTimestamp != nil,
		Relocating:      d.relocating(),
		Fake:            d.Metadata.annotationIsTrue(fakeClusterAnnotation),
		NotSyncedReason: d.whyNotSynced(),
		kubeconfig:      SecretRef(d.Metadata.Namespace, d.Spec.value.ClusterMetadata.AdminKubeconfig.Name),
		server:          d.serverOverride(),
	}
}

func (d clusterDeployment) serverOverride() string {
	if !slices.Contains(d.Status.Conditions, condition{Type: "ActiveAPIURLOverride", Status: "True"}) {
		return ""
	}
	return d.Spec.value.ControlPlane.APIURLOverride
}

func (d clusterDeployment) relocating() bool {
	_, found := d.Metadata.Annotations[relocateAnnotation]
	return found
}

// whyNotSynced says why Hive does not sync the cluster, or returns "" if it does.
// A cluster counts as unreachable unless a condition says that it is not.
func (d clusterDeployment) whyNotSynced() string {
	paused := d.Metadata.annotationIsTrue(syncSetPauseAnnotation) ||
		d.Metadata.annotationIsTrue(reconcilePauseAnnotation)
	reachable := slices.Contains(d.Status.Conditions, condition{Type: "Unreachable", Status: "False"})

	switch {
	case d.relocating():
		return "relocating"
	case paused:
		return "paused"
	case reachable:
		return ""
	case d.Spec.value.PowerState == "Hibernating":
		return "hibernating"
	default:
		return "unreachable"
	}
}

// metadata is the part of an object's metadata that Clusters needs.
type metadata struct {
	Namespace         string                     `json:"namespace"`
	Name              string                     `json:"name"`
	Labels            notNull[map[string]string] `json:"labels"`
	Annotations       map[string]string          `json:"annotations"`
	DeletionTimestamp *metav1.Time               `json:"deletionTimestamp"`
}

func (m metadata) namespacedName() string { return m.Namespace + "/" + m.Name }

// annotationIsTrue treats an annotation that is absent or malformed as false.
func (m metadata) annotationIsTrue(key string) bool {
	text, found := m.Annotations[key]
	if !found {
		return false
	}
	value, _ := strconv.ParseBool(text)
	return value
}
