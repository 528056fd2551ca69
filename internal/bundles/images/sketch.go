package images

import (
	"context"
	"errors"
	"fmt"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/inspect"
	"scoper/internal/bundles/shipping"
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
		committed := j.loadLightened(ctx, contents.Dir, *contents.Committed)
		if len(committed.Config.Packages) == 0 {
			return Sketch{}, errors.New(committed.Check(contents.Committed.Path, contents.OpenShift).String())
		}

		return Sketch{Catalog: committed.Catalog}, nil

	default:
		return sketchArranged(contents, members)
	}
}

// SketchOfFlat is SketchOf for flat bundles.
func SketchOfFlat(ctx context.Context, library *inspect.Library, flat bundles.Flat) (Sketch, error) {
	j := &Job{Library: library, Offline: true}

	all, err := library.ReadAll(ctx, flat.Bundles, flat.Package)
	if err != nil {
		return Sketch{}, err
	}
	if problems := readProblems(flat, all); len(problems) > 0 {
		return Sketch{}, errors.New(problems.Sorted().String())
	}

	accepted, fatal := j.withoutRefused(j.flatMembers(all, flat.Channels))
	if len(fatal) > 0 {
		return Sketch{}, errors.New(fatal.Sorted().String())
	}

	arranged, problems := catalog.NewFlat(accepted, flat)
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
		sketch.Notes = append(sketch.Notes, fmt.Sprintf("%s is left out: %s", m.shortName(), refusal.Cause.Message))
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
	r := j.startRehearsal(ctx, contents, members)
	if r.catalog == nil && !r.isSound() {
		return Sketch{}, r.err
	}

	// A graph that the last release breaks is the one that its author most needs to see.
	if r.isSound() {
		attempts, err := j.attempts(ctx, r, releases)
		if err != nil {
			return Sketch{}, err
		}
		if len(attempts) > 0 {
			r = attempts[len(attempts)-1].rehearsal
		}
	}

	var sketch Sketch

	switch {
	case r.catalog != nil:
		sketch.Catalog = *r.catalog
	case len(r.images.unasked) > 0:
		sketch.Notes = []string{"the graph is not known without a registry; the template lists"}
		for _, image := range contents.Template.Images {
			sketch.Notes = append(sketch.Notes, "  "+image.Image)
		}
	}

	for _, name := range r.added {
		sketch.Notes = append(sketch.Notes,
			fmt.Sprintf("%s is rehearsed: it ships once its %s has been applied", name, shipping.ReleaseFile))
	}

	return sketch, nil
}
