package checks_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/ocm"
	"scoper/internal/finding"
	"scoper/internal/testutil/ocmtest"
)

func TestEachRequestIsMadeOnce(t *testing.T) {
	s := newSite(t)

	require.Empty(t, s.check(t).findings)

	assert.Len(t, s.registry.Requests("harness/manifests"), 1)
	assert.Len(t, s.registry.Requests("fir-index/manifests"), 1)
	assert.Equal(t, 1, s.ocm.Requests(ocmtest.QuotasPath))
}

// assertAnswer checks that every finding is an error of the rule with this answer,
// and that the rule is skipped unless the answer is NotFound.
func assertAnswer(t *testing.T, got result, rule string, want finding.Answer) {
	t.Helper()

	require.NotEmpty(t, got.findings)
	for _, f := range got.findings {
		assert.Equal(t, rule, f.Check)
		assert.Equal(t, want, f.Answer)
		assert.Equal(t, finding.Error, f.Severity)
	}

	_, skipped := got.skips["check/fir/stage "+rule]
	assert.Equal(t, want != finding.NotFound, skipped)
}

func TestTheAnswersOfARegistryStayApart(t *testing.T) {
	answers := map[int]finding.Answer{
		http.StatusNotFound:           finding.NotFound,
		http.StatusForbidden:          finding.NotAllowed,
		http.StatusTooManyRequests:    finding.CouldNotAsk,
		http.StatusServiceUnavailable: finding.CouldNotAsk,
	}
	ruleOfImage := map[string]string{
		"harness":   "test-harness",
		"fir-index": "index-image",
	}

	for status, want := range answers {
		for image, rule := range ruleOfImage {
			t.Run(rule+"/"+http.StatusText(status), func(t *testing.T) {
				s := newSite(t)
				s.registry.Refuse(func(r *http.Request) int {
					if strings.Contains(r.URL.Path, image) {
						return status
					}
					return 0
				})

				assertAnswer(t, s.check(t), rule, want)
			})
		}
	}
}

func TestTheAnswersOfOCMStayApart(t *testing.T) {
	answers := map[int]finding.Answer{
		http.StatusForbidden:          finding.NotAllowed,
		http.StatusNotFound:           finding.CouldNotAsk,
		http.StatusServiceUnavailable: finding.CouldNotAsk,
	}

	for status, want := range answers {
		t.Run(http.StatusText(status), func(t *testing.T) {
			s := newSite(t)
			s.ocm.Fail(ocmtest.QuotasPath, slices.Repeat([]int{status}, 10)...)

			assertAnswer(t, s.check(t), "sku", want)
		})
	}
}

func TestOfflineAsksNothingAndPassesNothing(t *testing.T) {
	s := newSite(t)
	s.offline = true

	got := s.check(t)

	assert.Empty(t, got.findings)
	needNetwork := []string{
		"sku", "test-harness", "index-image",
		"operator-name", "default-channel", "install-mode", "csv-permissions", "csv-deployments",
	}
	for _, rule := range needNetwork {
		assert.Contains(t, got.skips["check/fir/stage "+rule], "--offline", rule)
	}
	assert.NotContains(t, got.skips, "check/oak/stage install-mode", "its bundles are here")
	assert.Empty(t, s.registry.Requests())
	assert.Zero(t, s.ocm.Requests(ocmtest.TokenPath))
}

func TestFailOnSkip(t *testing.T) {
	withoutCredentials := newSite(t)
	withoutCredentials.env = nil
	tests := []struct {
		setting    string
		offline    bool
		wantErrors int
	}{
		{setting: "never", offline: false, wantErrors: 0},
		{setting: "online", offline: false, wantErrors: 3},
		{setting: "online", offline: true, wantErrors: 0},
		{setting: "always", offline: true, wantErrors: 7},
	}

	for _, test := range tests {
		s := withoutCredentials.withCheckSetting("failOnSkip: " + test.setting)
		s.offline = test.offline

		got := s.check(t)

		assert.Len(t, got.findings.Errors(), test.wantErrors, test)
		if !test.offline {
			assert.Contains(t, got.skips["check/oak/stage sku"], ocm.TokenVariable)
		}
	}
}
