package graph

import "scoper/internal/config"

// Removal declares the manual job that the default branch offers for a Retired addon.
// It runs `scoper COMMAND --apply --environment ENV -- ID`, with the settings, the GitLab
// environment and the resource group that the kind's own jobs have for that addon.
type Removal struct {
	// Command is also the job's name. It must refuse an addon that git has.
	Command string
	// IsOffered reports whether an environment can hold anything of the addon.
	IsOffered func(config.Environment) bool
	// TakesConfirm passes on --confirm what a person gives the job.
	TakesConfirm bool
}
