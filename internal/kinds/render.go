package kinds

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/render"
)

// Render writes the SelectorSyncSets of one addon in one environment: render/ADDON/ENV.
const Render = "render"

// renderFile is the file that a render target writes.
const renderFile = "selectorsyncset.yaml"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:        Render,
			Position:    50,
			RunsOffline: true,
			Job:         checkJob,
			Assess:      assessRenders,
			Verify:      graph.ByOutput,
			Column:      graph.Column{Title: "Render", Always: true},
			View:        &graph.View{Title: "SelectorSyncSets", Texts: renderTexts},
			Release:     func(t graph.Target) string { return renderOf(&t).release() },
		},
		OfFolder: renderTargets,
		Count:    countEnvironments,
		Readers:  load.NoReaders,
	})
}

func renderTargets(t *load.Tree, folder string) []graph.Target {
	var targets []graph.Target

	for _, a := range t.AddonsOf(folder) {
		target := graph.Target{
			ID:          graph.NewID(Render, folder, a.Environment),
			Addon:       folder,
			Environment: a.Environment,
			Inputs:      LoadRender(t, a),
		}
		if a.HasFlatBundles {
			target.Needs = []graph.ID{graph.NewID(Index, folder, a.Environment)}
		}

		targets = append(targets, target)
	}

	return targets
}

// RenderInputs is only what reaches the output.
type RenderInputs struct {
	Spec render.Spec `json:"spec"`
	// Blockers are the errors that would make the output wrong. With any, there is no output.
	Blockers yamlfile.Problems `json:"blockers,omitempty"`
	// Unparsed identifies the content of the files that do not parse.
	Unparsed string `json:"unparsed,omitempty"`

	// These serve to explain, and never reach the output.
	addon *addon.Addon
	flat  *flatIndex
}

// The keys of addon.yaml, and of an imageset, that a render reads.
var (
	renderedMetadataKeys = sync.OnceValue(func() []string {
		return append(yamlfile.Keys[render.Spec](), "addonImageSetVersion", "monitoring", "subscriptionConfig")
	})
	renderedImagesetKeys = sync.OnceValue(func() []string {
		return append(yamlfile.Keys[render.Release](), "subscriptionConfig")
	})
)

// LoadRender returns the inputs of an addon's render.
func LoadRender(t *load.Tree, a *addon.Addon) RenderInputs {
	settings := t.Config.RuleSettings(a.Folder, a.Environment, []string{yamlfile.RuleUnknown})

	in := RenderInputs{
		Spec:     render.SpecOf(a),
		Blockers: renderBlockers(a.File, renderedMetadataKeys(), settings),
		Unparsed: a.Unparsed,
		addon:    a,
	}

	if imageset := a.Release; imageset != nil {
		in.Blockers = append(in.Blockers, renderBlockers(imageset.File, renderedImagesetKeys(), settings)...)
		in.Unparsed += imageset.Unparsed
	}

	for _, extra := range a.Extras {
		in.Blockers = append(in.Blockers, extra.Problems...)
		in.Unparsed += extra.Unparsed
	}

	if a.HasFlatBundles {
		in.flat = new(loadFlatIndex(t, a))
		in.Spec.IndexImage = in.flat.Image()
		in.Blockers = append(in.Blockers, finding.List(in.flat.Problems).Errors()...)
	}

	return in
}

// renderBlockers returns the errors of one file that would make a render wrong.
// keys are those that the render reads from it.
func renderBlockers(file addon.File, keys []string, settings config.RuleSettings) yamlfile.Problems {
	relevant := file.Findings().Where(func(f finding.Finding) bool {
		switch f.Check {
		case addon.RuleImageset, addon.RuleCatalogSource, addon.RuleExtra:
			return true
		case yamlfile.RuleUnknown:
			// A misspelt key would drop from clusters what it was meant to add.
			top := yamlfile.Top(f.Field)

			return top == f.Field || slices.Contains(keys, top)
		default:
			return false
		}
	})

	return yamlfile.Problems(slices.Concat(problemsOfKeys(file, keys), settings.Apply(relevant).Errors()))
}

// AddonID is the addon's id or, if that cannot be read, its folder's name.
func (in RenderInputs) AddonID() string { return in.addon.ID() }

// Objects returns the render, or an error that lists its blockers.
func (in RenderInputs) Objects() ([]unstructured.Unstructured, error) {
	if len(in.Blockers) > 0 {
		return nil, errors.New(in.sortedBlockers().String())
	}

	return in.Spec.Objects(), nil
}

func (in RenderInputs) sortedBlockers() finding.List { return finding.List(in.Blockers).Sorted() }

// Sources implements graph.Inputs.
func (in RenderInputs) Sources() []graph.Source {
	type metadataFields struct {
		render.Install
		render.Release
		Extras []string `json:"extraResources,omitempty"`
	}

	a := in.addon
	inMetadata, inImageset := render.Releases(a)

	// The files' own problems count only as far as they are among the Blockers.
	metadata := fromFile(addon.File{Origin: a.Origin, Unparsed: a.Unparsed}, metadataFields{
		Install: in.Spec.Install,
		Release: inMetadata,
		Extras:  a.Metadata.ExtraResources,
	})
	sources := slices.Concat([]graph.Source{metadata}, graph.FromProblems(in.Blockers), fromExtras(a))

	if a.Release != nil {
		sources = append(sources, fromRelease(a, inImageset))
	}

	if in.flat != nil {
		index := graph.NewID(Index, a.Folder, a.Environment)
		sources = append(sources, graph.Through(index, in.flat.sources()...)...)
	}

	return sources
}

// Perform implements graph.Inputs.
func (in RenderInputs) Perform(_ context.Context, w *graph.Work) (graph.Outcome, error) {
	if len(in.Blockers) > 0 {
		return graph.Outcome{Findings: in.sortedBlockers()}, nil
	}

	objects := in.Spec.Objects()
	err := os.WriteFile(filepath.Join(w.Dir, renderFile), render.YAML(objects), 0o666)

	return graph.Outcome{Summary: words.Count(len(objects), "object")}, err
}

// Rendered is the render of one addon in one environment.
type Rendered struct {
	Folder string
	// ID is the addon's id or, if that cannot be read, the folder's name.
	ID      string
	Objects []unstructured.Unstructured
	// Version is that of the release which the Objects install, or "" if git does not say.
	Version string
	// DeliveredByOCM says that clusters get the addon from OCM, and not from the Objects.
	DeliveredByOCM bool
	// Err says why there are no Objects.
	Err error
}

// Renders returns the render of every addon in an environment, even if the tree
// is narrowed. A folder that cannot be listed may be in it, and so has an Err.
func Renders(t *load.Tree, environment string) []Rendered {
	addons := t.Narrow(t.Folders()).AddonsIn(environment)

	renders := load.InParallel(addons, func(a *addon.Addon) []Rendered {
		in := LoadRender(t, a)
		rendered := Rendered{Folder: a.Folder, ID: a.ID(), DeliveredByOCM: a.DeliveredByOCM()}

		rendered.Objects, rendered.Err = in.Objects()
		if rendered.Err == nil {
			rendered.Version = installedVersion(in)
		}

		return []Rendered{rendered}
	})

	for _, folder := range t.Folders() {
		if obstacle := t.Addons.Obstacle(folder); obstacle != nil {
			err := errors.New(obstacle.Findings().String())
			renders = append(renders, Rendered{Folder: folder, ID: folder, Err: err})
		}
	}

	return renders
}
