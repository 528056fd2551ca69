// Package scaffold works out the first files of an addon in an environment, and writes
// nothing. [New] fills in a commented template, within the site's policy, and [Copy]
// starts from another environment of the addon.
package scaffold

import (
	"cmp"
	_ "embed" // for the template
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/format/yamledit"
	"scoper/internal/release/worktree"
	"scoper/internal/snapshot"
)

//go:embed addon.yaml.tmpl
var metadataTemplate string

// Request says where an addon is wanted.
type Request struct {
	Files  *snapshot.Snapshot
	Config *config.Config
	Addons *addon.Repository

	Folder      string
	Environment string
}

// Result is what would be written.
type Result struct {
	Change worktree.Change
	// Notes are sentences on what else the user should know.
	Notes []string
}

// MetadataPath returns the path of the new addon.yaml.
func (r Request) MetadataPath() string {
	return r.Addons.Path(r.Folder, "metadata", r.Environment, "addon.yaml")
}

// checkPlace fails unless the environment has a valid name, and has no addon with the id.
func (r Request) checkPlace(id string) error {
	if err := config.CheckName(r.Environment); err != nil {
		return fmt.Errorf("an environment's name %w", err)
	}
	if slices.Contains(r.Addons.Environments(r.Folder), r.Environment) {
		return fmt.Errorf("%s exists, and is never overwritten", r.Addons.Load(r.Folder, r.Environment).Path)
	}

	for _, folder := range r.Addons.MayMention(r.Addons.Folders(), []string{r.Environment}, []string{id}) {
		if !slices.Contains(r.Addons.Environments(folder), r.Environment) {
			continue
		}

		other := r.Addons.Load(folder, r.Environment)
		if other.ID() == id {
			return fmt.Errorf("%s has the id %s already; choose another name", other.Path, id)
		}
	}
	return nil
}

// fields are the values of the template.
type fields struct {
	// Schema is the path from addon.yaml to its schema, if the repository has that.
	Schema      string
	Environment string

	ID          string
	Name        string
	Icon        string
	Owner       string
	QuayRepo    string
	TestHarness string
	Quota       string
	InstallMode string
	Namespace   string
	Operator    string
	Channel     string
}

// New returns an addon that is disabled and has no release. schemaFile is where the
// repository keeps the editor's schema of addon.yaml, if it does.
func New(request Request, schemaFile string) (Result, error) {
	if err := addon.CheckNewID(request.Folder); err != nil {
		return Result{}, fmt.Errorf("an addon's name %w", err)
	}
	if err := request.checkPlace(request.Folder); err != nil {
		return Result{}, err
	}

	values := request.defaults()
	request.followBundles(&values)
	result := Result{Notes: request.followImagePolicy(&values)}

	if _, err := request.Files.Stat(schemaFile); err == nil {
		values.Schema = strings.Repeat("../", strings.Count(request.MetadataPath(), "/")) + schemaFile
	}

	parsed, err := template.New("addon.yaml").Funcs(template.FuncMap{"scalar": yamledit.Scalar}).Parse(metadataTemplate)
	if err != nil {
		return Result{}, err
	}
	var text strings.Builder
	if err := parsed.Execute(&text, values); err != nil {
		return Result{}, err
	}

	result.Change = worktree.Change{
		Folder:  request.Addons.Path(request.Folder),
		Created: []worktree.File{{Path: request.MetadataPath(), Content: []byte(text.String())}},
	}
	return result, nil
}

// defaults returns values that follow from the addon's name and the policy.
func (r Request) defaults() fields {
	const (
		maxQuota     = 37
		maxNamespace = 62
	)

	id := r.Folder
	policy := r.Config.Policy
	name := strings.ToUpper(id[:1]) + strings.ReplaceAll(id[1:], "-", " ")
	registry := cmp.Or(r.Config.Registry, "quay.io/example")

	domain := "example.com"
	if len(policy.ContactDomains) > 0 {
		domain = policy.ContactDomains[0]
	}

	channel := "stable"
	if len(policy.Channels) > 0 && !slices.Contains(policy.Channels, channel) {
		channel = policy.Channels[0]
	}

	// Without a policy, a prefix still keeps an addon named default out of that namespace.
	prefix := cmp.Or(policy.NamespacePrefix, "addon-")

	return fields{
		Environment: r.Environment,
		ID:          id,
		Name:        name,
		Icon:        addon.BlankIcon,
		Owner:       fmt.Sprintf("%s team <%s@%s>", name, id, domain),
		QuayRepo:    path.Join(registry, id),
		TestHarness: path.Join(registry, id+"-tests"),
		Quota:       shorten("addon-"+id, maxQuota),
		InstallMode: "OwnNamespace",
		Namespace:   shorten(prefix+strings.TrimPrefix(id, prefix), maxNamespace),
		Operator:    id,
		Channel:     channel,
	}
}

func shorten(name string, limit int) string {
	return strings.TrimRight(name[:min(len(name), limit)], "-")
}

// followBundles takes what the checks compare with the newest bundle, if the folder has one.
func (r Request) followBundles(values *fields) {
	layout := bundles.Discover(r.Files, r.Addons.Path(r.Folder))
	newest, ok := bundles.Head(bundles.ReadFacts(r.Files, layout.Main()))
	if !ok {
		return
	}

	if !slices.Contains(newest.InstallModes, values.InstallMode) {
		values.InstallMode = "AllNamespaces"
	}
	if newest.Annotations != nil {
		values.Operator = cmp.Or(newest.Annotations.Package, values.Operator)
		values.Channel = cmp.Or(newest.Annotations.DefaultChannel, "alpha")
	}
}

// followImagePolicy makes the images fit the policy's patterns, and notes any that it cannot.
func (r Request) followImagePolicy(values *fields) []string {
	const note = "No %s was found that fits policy.%[1]sPattern, so write one yourself."

	var notes []string
	var fits bool

	values.QuayRepo, fits = fitImage(values.QuayRepo, r.Config.Policy.QuayRepoPattern)
	if !fits {
		notes = append(notes, fmt.Sprintf(note, "quayRepo"))
	}

	values.TestHarness, fits = fitImage(values.TestHarness, r.Config.Policy.TestHarnessPattern)
	if !fits {
		notes = append(notes, fmt.Sprintf(note, "testHarness"))
	}
	return notes
}
