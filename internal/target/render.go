package target

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/addon"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/render"
)

// RenderFile is the file that a render target writes.
const RenderFile = "selectorsyncset.yaml"

func init() {
	register(&Kind{Name: Render, Count: countEnvironments, Hazards: renderHazards, OfFolder: func(t *Tree, folder string) []Target {
		var targets []Target
		for _, a := range t.addonsOf(folder) {
			target := Target{ID: NewID(Render, folder, a.Environment), Addon: folder, Environment: a.Environment, Inputs: t.Render(a)}
			if a.Legacy {
				target.Needs = []ID{NewID(Index, folder, a.Environment)}
			}
			targets = append(targets, target)
		}
		return targets
	}})
}

// RenderInputs is only what reaches the output.
type RenderInputs struct {
	Spec render.Spec `json:"spec"`
	// Blockers are the faults that would make the output wrong. With any, there is none.
	Blockers yamlfile.Problems `json:"blockers,omitempty"`
	// Unparsed stands for the bytes of the files that do not parse.
	Unparsed string `json:"unparsed,omitempty"`

	// These serve to explain, and never reach the output.
	addon  *addon.Addon
	legacy *legacyIndex
}

// renderedKeys lists the keys of addon.yaml and of an imageset that a render reads.
var renderedKeys = sync.OnceValues(func() (inMetadata, inImageset []string) {
	return append(yamlfile.Keys[render.Spec](), "addonImageSetVersion", "monitoring", "subscriptionConfig"), append(yamlfile.Keys[render.Release](), "subscriptionConfig")
})

// Render returns the inputs of an addon's render.
func (t *Tree) Render(a *addon.Addon) RenderInputs {
	in := RenderInputs{Spec: render.SpecOf(a), Unparsed: a.Unparsed, addon: a}
	inMetadata, inImageset := renderedKeys()
	// A misspelt key would drop from clusters what it was meant to add.
	judge := t.Config.RuleSettings(a.Folder, a.Environment, []string{yamlfile.RuleUnknown})
	block := func(file addon.File, read []string) {
		in.Blockers = append(in.Blockers, unusable(file, read)...)
		in.Blockers = append(in.Blockers, judge.Apply(file.Findings().Where(func(f finding.Finding) bool {
			top := yamlfile.Top(f.Field)
			return f.Check == addon.RuleImageset || f.Check == addon.RuleCatalogSource || f.Check == addon.RuleExtra ||
				f.Check == yamlfile.RuleUnknown && (top == f.Field || slices.Contains(read, top))
		})).Errors()...)
	}
	block(a.File, inMetadata)
	if a.Release != nil {
		block(a.Release.File, inImageset)
		in.Unparsed += a.Release.Unparsed
	}
	for _, extra := range a.Extras {
		in.Blockers, in.Unparsed = append(in.Blockers, extra.Problems...), in.Unparsed+extra.Unparsed
	}
	if a.Legacy {
		in.legacy = new(t.legacyIndex(a))
		in.Spec.IndexImage = in.legacy.Image()
		in.Blockers = append(in.Blockers, finding.List(in.legacy.Problems).Errors()...)
	}
	return in
}

// AddonID is the addon's id or, if that cannot be read, its folder's name.
func (in RenderInputs) AddonID() string { return in.addon.ID() }

// Objects returns the render, or an error that lists its blockers.
func (in RenderInputs) Objects() ([]unstructured.Unstructured, error) {
	if len(in.Blockers) > 0 {
		return nil, errors.New(finding.List(in.Blockers).Sorted().String())
	}
	return in.Spec.Objects(), nil
}

// Renders returns the render of every addon in an environment. A folder that
// cannot be listed may be in it, and so has an Err.
func (t *Tree) Renders(environment string) []Rendered {
	renders := flatMap(t.addonsIn(environment), func(a *addon.Addon) []Rendered {
		objects, err := t.Render(a).Objects()
		return []Rendered{{a.Folder, a.ID(), objects, err}}
	})
	for _, folder := range t.scope {
		if obstacle := t.Addons.Obstacle(folder); obstacle != nil {
			renders = append(renders, Rendered{Folder: folder, ID: folder, Err: errors.New(obstacle.Findings().String())})
		}
	}
	return renders
}

// Sources implements Inputs.
func (in RenderInputs) Sources() []Source {
	a := in.addon
	own, overriding := render.Releases(a)
	metadata := FromFile(addon.File{Origin: a.Origin, Unparsed: a.Unparsed}, struct {
		render.Install
		render.Release
		Extras []string `json:"extraResources,omitempty"`
	}{in.Spec.Install, own, a.Metadata.ExtraResources})
	sources := slices.Concat([]Source{metadata}, FromProblems(in.Blockers), fromExtras(a.Path, a.Extras))
	if a.Release != nil {
		imageset := FromFile(addon.File{Origin: a.Release.Origin, Unparsed: a.Release.Unparsed}, overriding)
		imageset.Role, imageset.Moves, imageset.Also = "imageset", true, []string{a.Path}
		sources = append(sources, imageset)
	}
	if in.legacy != nil {
		sources = append(sources, Through(NewID(Index, a.Folder, a.Environment), in.legacy.Sources()...)...)
	}
	return sources
}

// Perform implements Inputs.
func (in RenderInputs) Perform(_ context.Context, w *Work) (Outcome, error) {
	if len(in.Blockers) > 0 {
		return Outcome{Findings: finding.List(in.Blockers).Sorted()}, nil
	}
	objects := in.Spec.Objects()
	return Outcome{Summary: fmt.Sprintf("%d objects", len(objects))}, os.WriteFile(filepath.Join(w.Dir, RenderFile), render.YAML(objects), 0o644)
}
