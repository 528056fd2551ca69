package promote

import (
	"context"
	"io/fs"
	"path"
)

// Preview is a dry run without GitLab, against a checkout of the destination.
// It cannot know what has been proposed, closed or reverted.
func Preview(
	ctx context.Context, files fs.FS, addonsDir string,
	release Release, environment string, addons []string,
) (Outcome, error) {
	p := promotion{
		release:     release,
		environment: environment,
		destination: newDestination(localTree{files: files}, addonsDir),
	}
	err := p.planAndPropose(ctx, addons)
	return p.outcome, err
}

// Sketch is a dry run that cannot see the destination. It shows a new imageset for
// each addon, though one that uses none would only get the indexImage line.
func Sketch(
	addonsDir string, release Release, environment string, addons []string,
) (Outcome, error) {
	p := promotion{release: release, environment: environment}
	for _, id := range addons {
		assumed := consumer{
			id:            id,
			folder:        id,
			imageSetsDir:  path.Join(addonsDir, id, imageSetsFolder, environment),
			usesImageSets: true,
		}
		if err := p.addChange(assumed); err != nil {
			return Outcome{}, err
		}
	}

	return Outcome{Summary: p.dryRunSummary(), Diff: p.outcome.Diff}, nil
}
