package kinds

// This file says where the inputs of a catalog or an index came from.

import (
	"path"

	"scoper/internal/bundles"
	"scoper/internal/bundles/shipping"
	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// fromContents gives the sources of what a catalog or an index holds.
func fromContents(t *load.Tree, folder string, contents bundles.Contents) []graph.Source {
	var sources []graph.Source

	for _, bundle := range contents.Bundles {
		sources = append(sources, graph.Through(bundleID(folder, bundle), graph.FromFolder(bundle.Files))...)
	}

	ciFile := yamlfile.Origin{Path: path.Join(contents.Dir, bundles.CIFile)}
	if contents.Graph != bundles.Replaces {
		sources = append(sources, graph.FromValue(ciFile, "updateGraph", contents.Graph))
	}

	switch {
	case contents.Template != nil:
		mapped := struct {
			Catalog  versions.OpenShift `json:"catalog_names"`
			Template string             `json:"template_name"`
		}{contents.OpenShift, path.Base(contents.Template.Origin.Path)}

		sources = append(sources, graph.FromValue(ciFile, "fbc.catalog_mapping", mapped))
		sources = append(sources, fromTemplate(t, folder, contents.Template)...)

	case contents.Committed != nil:
		sources = append(sources, graph.FromFolder(*contents.Committed))

	case !contents.OpenShift.IsZero():
		sources = append(sources, fromOpenShiftVersion(t, contents.OpenShift))
	}

	return sources
}

func fromTemplate(t *load.Tree, folder string, template *bundles.CatalogTemplate) []graph.Source {
	return []graph.Source{
		{Origin: template.Origin, Role: "template", Value: template.Content, Problems: finding.List(template.Problems)},
		// The committed catalogs say which bundle a digest stands for.
		{Origin: template.Origin, Role: "images", Value: template.Images, Opaque: true, Also: shippingOf(t).CommittedFiles(folder)},
	}
}

// fromOpenShiftVersion is the source of a version that an operator without templates ships to.
func fromOpenShiftVersion(t *load.Tree, version versions.OpenShift) graph.Source {
	if t.Config.OpenShiftVersions != nil {
		return graph.FromValue(t.Config.Origin, "openshiftVersions", version)
	}

	return graph.Source{
		Origin: yamlfile.Origin{Path: shippingOf(t).FirstFileOf(version)},
		Role:   "openshift",
		Moves:  true,
		Value:  version,
		Opaque: true,
	}
}

// fromReleases gives the sources of pending releases.
func fromReleases(folder string, releases []shipping.Release) []graph.Source {
	var sources []graph.Source

	for _, release := range releases {
		file := graph.FromValue(release.Origin, "catalog_templates", release.Additions)
		file.Problems = finding.List(release.Problems)

		sources = append(sources, file)
		sources = append(sources, graph.Through(bundleID(folder, release.Bundle), graph.FromFolder(release.Bundle.Files))...)
	}

	return sources
}
