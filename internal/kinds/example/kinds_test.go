package example

import (
	"context"
	"fmt"
	"strings"

	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/output/markdown"
)

// Each made-up kind reads one text file of an addon's folder, named after the kind.
// An addon without that file has no such target.
func init() {
	// These two declare nothing.
	kinds.Register(load.Finder{Kind: &graph.Kind{Name: "badge"}, OfFolder: perAddon("badge")})
	kinds.Register(load.Finder{Kind: &graph.Kind{Name: "probe"}, OfFolder: perShard("probe")})

	// This one changes shards.
	kinds.Register(load.Finder{
		Kind: &graph.Kind{
			Name:         "banner",
			Position:     85,
			ChangesWorld: graph.Always,
			Job: func(graph.Target) graph.Job {
				return graph.Job{Stage: "notify", ConfirmJob: "confirm-banner", Deployment: true}
			},
			Column:       graph.Column{Title: "Banners"},
			ShowsSummary: true,
			Preview:      previewBanners,
		},
		OfFolder: perShard("banner"),
		Readers:  load.NoReaders,
	})

	// The first of these may hand its work over, and the second needs it.
	kinds.Register(load.Finder{
		Kind:     &graph.Kind{Name: "relay", ChangesWorld: graph.Always, HandsOver: true},
		OfFolder: perShard("relay"),
	})
	kinds.Register(load.Finder{Kind: &graph.Kind{Name: "receipt"}, OfFolder: perAddon("receipt", "relay")})

	// This one changes an environment that need have no shards.
	kinds.Register(load.Finder{
		Kind: &graph.Kind{
			Name:         "listing",
			ChangesWorld: graph.Always,
			Job: func(graph.Target) graph.Job {
				return graph.Job{ConfirmJob: "confirm-listing"}
			},
		},
		OfFolder: listingTargets,
	})

	// These two join the job of the addon's checks.
	kinds.Register(load.Finder{
		Kind: &graph.Kind{
			Name:        "spelling",
			RunsOffline: true,
			Job:         checkJob,
			Verify:      graph.ByOutput,
			Column:      graph.Column{Title: "Check"},
		},
		OfFolder: perAddon("spelling"),
	})
	kinds.Register(load.Finder{
		Kind:     &graph.Kind{Name: "upload", ChangesWorld: graph.Always, Job: checkJob},
		OfFolder: perAddon("upload"),
	})
}

// checkJob returns the job that the check kind declares.
func checkJob(t graph.Target) graph.Job {
	for _, finder := range kinds.All() {
		if finder.Kind.Name == kinds.Check {
			return finder.Kind.Job(t)
		}
	}

	panic("there is no check kind")
}

// perAddon finds KIND/ADDON, which needs the addon's indexes and its targets of some other kinds.
func perAddon(kind string, follows ...string) func(*load.Tree, string) []graph.Target {
	return func(t *load.Tree, folder string) []graph.Target {
		in, found := loadText(t, folder, kind)
		if !found {
			return nil
		}

		return []graph.Target{{
			ID:      graph.NewID(kind, folder),
			Addon:   folder,
			Follows: append([]string{kinds.Index}, follows...),
			Inputs:  in,
		}}
	}
}

// listingTargets finds listing/ADDON/ENV, which needs the addon's check and indexes.
func listingTargets(t *load.Tree, folder string) []graph.Target {
	in, found := loadText(t, folder, "listing")
	if !found {
		return nil
	}

	var targets []graph.Target
	for _, name := range t.Addons.Environments(folder) {
		targets = append(targets, graph.Target{
			ID:          graph.NewID("listing", folder, name),
			Addon:       folder,
			Environment: name,
			Follows:     []string{kinds.Check, kinds.Index},
			Manual:      t.Config.Environments[name].Manual,
			Inputs:      in,
		})
	}

	return targets
}

// perShard finds KIND/ADDON/ENV/SHARD, which needs the addon's indexes and the earlier waves.
func perShard(kind string) func(*load.Tree, string) []graph.Target {
	return func(t *load.Tree, folder string) []graph.Target {
		in, found := loadText(t, folder, kind)
		if !found {
			return nil
		}

		var targets []graph.Target
		for _, name := range t.Addons.Environments(folder) {
			shards := t.Config.Environments[name].Shards

			for _, shard := range shards {
				var needs []graph.ID
				for _, other := range shards {
					if other.WaveNumber() < shard.WaveNumber() {
						needs = append(needs, graph.NewID(kind, folder, name, other.Name))
					}
				}

				targets = append(targets, graph.Target{
					ID:          graph.NewID(kind, folder, name, shard.Name),
					Addon:       folder,
					Environment: name,
					Shard:       shard.Name,
					Wave:        shard.WaveNumber(),
					Follows:     []string{kinds.Index},
					Needs:       needs,
					Inputs:      in,
				})
			}
		}

		return targets
	}
}

// textInputs is the content of one file.
type textInputs struct {
	FirstLine string `json:"firstLine"`
	// rest is a bug, for verify to find: it reaches the outcome, and not the JSON.
	rest string
	path string
}

func loadText(t *load.Tree, folder, kind string) (in textInputs, found bool) {
	path := t.Addons.Path(folder, kind+".txt")

	text, err := t.Files.ReadFile(path)
	if err != nil {
		return textInputs{}, false
	}

	firstLine, rest, _ := strings.Cut(string(text), "\n")

	return textInputs{FirstLine: firstLine, rest: rest, path: path}, true
}

func (in textInputs) Sources() []graph.Source {
	return []graph.Source{graph.FromValue(yamlfile.Origin{Path: in.path}, "", in)}
}

// Perform says in its summary whether it was allowed to apply.
func (in textInputs) Perform(_ context.Context, w *graph.Work) (graph.Outcome, error) {
	if in.FirstLine == "fail" {
		return graph.Outcome{}, fmt.Errorf("%s says so", in.path)
	}

	if in.FirstLine == "hand over" {
		return graph.Outcome{UnderWay: "someone else will do it"}, nil
	}

	summary := "dry run"
	if w.Apply {
		summary = "applied"
	}

	return graph.Outcome{Summary: summary, Output: in.rest}, nil
}

func previewBanners(page *markdown.Page, planned []graph.Planned) string {
	var lines []string
	for _, p := range planned {
		if p.After != nil {
			lines = append(lines, page.Code(p.After.Shard)+" will show "+page.Code(p.After.Inputs.(textInputs).FirstLine))
		}
	}

	return markdown.Folded("New banners", page.Bullets(lines, markdown.Ordinary))
}
