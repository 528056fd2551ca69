package checks_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/oci"
	"scoper/internal/client/ocm"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/snapshot"
	"scoper/internal/testutil/bundlestest"
	"scoper/internal/testutil/ocitest"
	"scoper/internal/testutil/ocmtest"
)

// The files of testdata/repository.txtar.
const (
	settings = ".scoper.yaml"
	oak      = "addons/oak/metadata/stage/addon.yaml"
	extra    = "addons/oak/metadata/stage/snitch.yaml"
	oldSet   = "addons/oak/addonimagesets/stage/oak.v1.9.0.yaml"
	newSet   = "addons/oak/addonimagesets/stage/oak.v1.10.0.yaml"
	oldCSV   = "addons/oak/main/1.9.0/manifests/csv.yaml"
	newCSV   = "addons/oak/main/1.10.0/manifests/csv.yaml"
	newNotes = "addons/oak/main/1.10.0/metadata/annotations.yaml"
	elm      = "addons/elm/metadata/stage/addon.yaml"
	elmCSV   = "addons/elm/bundles/0.2.0/csv.yaml"
	elmJinja = "addons/elm/bundles/0.2.0/settings.yaml.j2"
	fir      = "addons/fir/metadata/stage/addon.yaml"
)

// site is the test repository with its servers.
type site struct {
	files    bundlestest.Files
	registry *ocitest.Registry
	ocm      *ocmtest.Server
	env      map[string]string
	offline  bool
}

func newSite(t *testing.T) site {
	s := site{files: bundlestest.Files{}, registry: ocitest.Start(t), ocm: ocmtest.New(t, "addon-trees"), env: map[string]string{ocm.TokenVariable: ocmtest.OfflineToken}}
	archive, err := txtar.ParseFile("testdata/repository.txtar")
	require.NoError(t, err)
	for _, file := range archive.Files {
		s.files[file.Name] = strings.NewReplacer("REGISTRY", s.registry.Host, "OCM_SERVER", s.ocm.URL).Replace(string(file.Data))
	}
	s.registry.Push(t, "harness:1", ocitest.Image(t, nil, nil, map[string]string{"test": ""}))
	s.registry.Push(t, "fir-index:empty", ocitest.Image(t, nil, nil, map[string]string{"test": ""}))
	s.pushIndex(t, "good", embedded(`[]`))
	s.pushIndex(t, "greedy", embedded(`[{"rules": [{"apiGroups": ["*"], "resources": ["pods"]}]}]`))
	s.pushIndex(t, "summary", `{"type": "olm.csv.metadata", "value": {"installModes": [{"type": "OwnNamespace", "supported": true}]}}`)
	s.registry.Reset()
	return s
}

func embedded(permissions string) string {
	csv := `{"kind": "ClusterServiceVersion", "metadata": {"name": "fir.v1.0.0"}, "spec": {"version": "1.0.0",
		"installModes": [{"type": "OwnNamespace", "supported": true}], "install": {"spec": {"permissions": ` + permissions + `}}}}`
	return fmt.Sprintf(`{"type": "olm.bundle.object", "value": {"data": %q}}`, base64.StdEncoding.EncodeToString([]byte(csv)))
}

func (s site) pushIndex(t *testing.T, tag, csv string) {
	catalog := `{"schema": "olm.package", "name": "fir", "defaultChannel": "stable"}
		{"schema": "olm.channel", "package": "fir", "name": "stable", "entries": [{"name": "fir.v1.0.0"}]}
		{"schema": "olm.bundle", "package": "fir", "name": "fir.v1.0.0", "properties": [` + csv + `]}`
	s.registry.Push(t, "fir-index:"+tag, ocitest.Image(t, nil, map[string]string{oci.ConfigsLabel: "/configs"}, map[string]string{"configs/catalog.json": catalog}))
}

// edit replaces text that occurs in a file. An empty old appends.
func (s site) edit(t *testing.T, file, old, replacement string) site {
	t.Helper()
	if old == "" {
		s.files = s.files.With(bundlestest.Files{file: s.files[file] + replacement + "\n"})
	} else {
		s.files = s.files.Edit(t, file, old, replacement)
	}
	return s
}

func targetsOf(t *testing.T, files *snapshot.Snapshot) []graph.Target {
	c, err := load.Config(files, "")
	require.NoError(t, err)
	tree := load.NewTree(files, c, kinds.All())
	finders := tree.FindersWhere(func(kind *graph.Kind) bool {
		return kind.Name == kinds.Check || kind.Name == kinds.Unique
	})
	return tree.Targets(tree.Folders(), finders...)
}

// verdict is what the check and unique targets found. Skips are "target rule".
type verdict struct {
	findings finding.List
	skips    map[string]string
}

func (s site) check(t *testing.T) verdict { return s.checkFiles(t, s.files.Snapshot(t)) }

func (s site) checkFiles(t *testing.T, files *snapshot.Snapshot) verdict {
	run := &graph.Run{Options: graph.Options{Offline: s.offline, Getenv: func(name string) string { return s.env[name] }}}
	work := run.WorkOf(graph.Target{})
	graph.Shared[oci.Client](work).FirstRetry = time.Millisecond
	graph.Shared[ocm.Client](work).FirstRetry = time.Millisecond
	v := verdict{skips: map[string]string{}}
	for _, each := range targetsOf(t, files) {
		outcome, err := each.Inputs.Perform(t.Context(), work)
		require.NoError(t, err)
		v.findings = append(v.findings, outcome.Findings...)
		for _, skip := range outcome.Skipped {
			v.skips[string(each.ID)+" "+skip.Check] = skip.Reason
		}
	}
	return v
}

// only returns the one finding that there must be.
func (v verdict) only(t *testing.T) finding.Finding {
	t.Helper()
	require.Len(t, v.findings, 1, v.findings.String())
	return v.findings[0]
}

// assertLine checks that a finding is on a line that holds some text.
func (s site) assertLine(t *testing.T, f finding.Finding, text string) {
	t.Helper()
	assert.Contains(t, strings.Split(s.files[f.Path], "\n")[f.Line-1], text, f.String())
}
