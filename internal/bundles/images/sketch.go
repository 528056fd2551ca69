package images

import (
	"context"
	"errors"
	"fmt"
	"path"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/inspect"
	"scoper/internal/bundles/shipping"
	"scoper/internal/finding"
)

// Sketch is the graph that a catalog would have, for people to compare. It need not be valid.
type Sketch struct {
	fbc.Catalog
	// Notes name the bundles that are left out, and the releases that are rehearsed.
	Notes []string
}

// SketchOf returns the graph of some contents once the releases have joined them. It contacts
// nothing. The error says why there is none.
func SketchOf(
	ctx context.Context, library *inspect.Library, contents bundles.Contents, releases []shipping.Release,
) (Sketch, error) {
	j := &Job{Library: library, Offline: true}

	members, err := j.readMembers(ctx, contents.Bundles)
	if err != nil {
		return Sketch{}, err
	}

	switch {
	case contents.Template != nil:
		return j.sketchTemplate(ctx, contents, members, releases)

	case contents.Committed != nil:
		committed := fbc.Load(ctx, *contents.Committed)
		if len(committed.Config.Packages) == 0 {
			return Sketch{}, errors.New(committed.Check(contents.Committed.Path, contents.OpenShift).String())
		}

		return Sketch{Catalog: committed.Catalog}, nil

	default:
		return sketchArranged(contents, members)
	}
}

// SketchOfLegacy is SketchOf for legacy bundles.
func SketchOfLegacy(ctx context.Context, library *inspect.Library, legacy bundles.Legacy) (Sketch, error) {
	j := &Job{Library: library, Offline: true}

	all, err := library.ReadAll(ctx, legacy.Bundles, legacy.Package)
	if err != nil {
		return Sketch{}, err
	}
	if problems := readProblems(legacy, all); len(problems) > 0 {
		return Sketch{}, errors.New(problems.Sorted().String())
	}

	accepted, fatal := j.withoutRefused(j.legacyMembers(all, legacy.Channels))
	if len(fatal) > 0 {
		return Sketch{}, errors.New(fatal.Sorted().String())
	}

	arranged, problems := catalog.NewLegacy(accepted, legacy)
	if arranged == nil {
		return Sketch{}, errors.New(problems.Sorted().String())
	}

	built, err := fbc.Of(arranged)

	return Sketch{Catalog: built}, err
}

func sketchArranged(contents bundles.Contents, members []member) (Sketch, error) {
	arranged := catalog.Arrange(bundlesOf(members), contents)

	var sketch Sketch
	for _, refusal := range arranged.Refused {
		m, _ := memberOf(refusal.Bundle, members)
		name := path.Join(m.source.Operator, path.Base(m.bundle.Folder))
		sketch.Notes = append(sketch.Notes, fmt.Sprintf("%s is left out: %s", name, refusal.Cause.Message))
	}
	for _, u := range arranged.Unreached {
		sketch.Notes = append(sketch.Notes,
			fmt.Sprintf("%s is left out of the channel %s: its head does not reach it", u.Bundle.Name, u.Channel))
	}

	var err error
	sketch.Catalog, err = fbc.Of(arranged.Catalog)

	return sketch, err
}

func (j *Job) sketchTemplate(
	ctx context.Context, contents bundles.Contents, members []member, releases []shipping.Release,
) (Sketch, error) {
	template := contents.Template
	if problems := finding.List(template.Problems).Errors(); len(problems) > 0 {
		return Sketch{}, errors.New(problems.Sorted().String())
	}

	r := rehearsal{template: template, content: template.Content, images: j.resolve(ctx, contents, members)}
	if len(r.images.problems) > 0 {
		return Sketch{}, errors.New(r.images.problems.Sorted().String())
	}

	if r.content != nil {
		var err error
		r.catalog, err = r.images.render(ctx, template.Type, r.content)

		switch {
		case r.catalog != nil:
		case err != nil:
			return Sketch{}, errors.New(fbc.Blame(template, err).String())
		default:
			return sketchOfUnasked(template), nil
		}
	}

	var sketch Sketch
	for _, release := range releases {
		read, err := j.readMembers(ctx, []bundles.Bundle{release.Bundle})
		if err != nil {
			return Sketch{}, err
		}

		// A graph that a release breaks is the one that its author most needs to see.
		if next, _ := r.try(ctx, release, read[0]); next.catalog != nil && next.catalog != r.catalog {
			r = next
			sketch.Notes = append(sketch.Notes, fmt.Sprintf("%s is rehearsed: it ships once its %s has been applied",
				read[0].bundle.Name, shipping.ReleaseFile))
		}
	}

	if r.catalog != nil {
		sketch.Catalog = *r.catalog
	}

	return sketch, nil
}

// sketchOfUnasked lists the images of a semver template whose graph needs a registry.
func sketchOfUnasked(template *bundles.CatalogTemplate) Sketch {
	sketch := Sketch{Notes: []string{"the graph is not known without a registry; the template lists"}}
	for _, image := range template.Images {
		sketch.Notes = append(sketch.Notes, "  "+image.Image)
	}

	return sketch
}
