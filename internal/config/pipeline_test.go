package config_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/config"
)

func TestJobExtrasAreFoundByTheirKey(t *testing.T) {
	jobs := []string{"check", "index", "task", "promote", "deploy", "migrate", "report"}
	text := "pipeline:\n  tags: [all]\n  jobs:\n"
	for _, job := range jobs {
		text += fmt.Sprintf("    %s: {tags: [%s-runner]}\n", job, job)
	}

	loaded, err := loadText(text)
	require.NoError(t, err)

	for _, job := range jobs {
		want := config.JobExtras{Tags: []string{job + "-runner"}}
		assert.Equal(t, want, loaded.Pipeline.Jobs.Named(job))
	}
	for _, other := range []string{"", "render", "Check"} {
		assert.Zero(t, loaded.Pipeline.Jobs.Named(other), other)
	}
}
