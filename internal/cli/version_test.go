package cli

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheVersionNamesTheCommitOnce(t *testing.T) {
	const revision = "0123456789abcdef0123456789abcdef01234567"

	tests := map[string]struct{ linked, module, revision, modified, want string }{
		"go install":          {"", "v0.0.0-20260101000000-0123456789ab", revision, "false", "01234567"},
		"go install, edited":  {"", "(devel)", revision, "true", "01234567-dirty"},
		"go install of a tag": {"", "v1.2.0", revision, "false", "v1.2.0 (commit 01234567)"},
		"make":                {"v1.2.0-3-g0123456", "(devel)", revision, "false", "v1.2.0-3-g0123456"},
		"make of a tag":       {"v1.2.0", "v1.2.0", revision, "false", "v1.2.0 (commit 01234567)"},
		"make outside of git": {"v1.2.0", "(devel)", "", "", "v1.2.0"},
		"nothing is recorded": {"", "", "", "", "unknown"},
	}

	for name, test := range tests {
		info := &debug.BuildInfo{
			Main: debug.Module{Version: test.module},
			Settings: []debug.BuildSetting{
				{Key: "vcs.revision", Value: test.revision},
				{Key: "vcs.modified", Value: test.modified},
			},
		}

		assert.Equal(t, test.want, describeBuild(test.linked, info), name)
	}
}
