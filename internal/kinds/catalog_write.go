package kinds

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/bundles/images"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/graph/load"
	"scoper/internal/release/commitcatalog"
)

// RenderCatalogs works out the files that the templates of some folders give. Without
// folders, it takes all that have templates.
func RenderCatalogs(ctx context.Context, t *load.Tree, folders []string, offline bool) (commitcatalog.Result, error) {
	hasTemplates := func(folder string) bool {
		operator := operatorOf(t, folder)

		return operator != nil && operator.HasTemplates()
	}

	for _, folder := range folders {
		if !hasTemplates(folder) {
			return commitcatalog.Result{}, fmt.Errorf("%s has no templates; set fbc.enabled and fbc.catalog_mapping in its ci.yaml", folder)
		}
	}
	if len(folders) == 0 {
		folders = slices.DeleteFunc(slices.Clone(t.Folders()), func(folder string) bool { return !hasTemplates(folder) })
	}

	request := commitcatalog.Request{
		Dir: shippingOf(t).Dir,
		Job: images.Job{Library: new(inspect.Library), Registry: new(oci.Client), Offline: offline},
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		for _, version := range catalogVersions(t, folder) {
			request.Catalogs = append(request.Catalogs, operatorOf(t, folder).Catalog(version))
		}
	}

	return commitcatalog.Plan(ctx, request)
}
