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

func TestEachQuestionIsAskedOnce(t *testing.T) {
	s := newSite(t)
	require.Empty(t, s.check(t).findings)
	assert.Len(t, s.registry.Requests("harness/manifests"), 1)
	assert.Len(t, s.registry.Requests("fir-index/manifests"), 1)
	assert.Equal(t, 1, s.ocm.Requests(ocmtest.QuotasPath))
}

func TestThreeAnswersStayApart(t *testing.T) {
	assertAnswer := func(t *testing.T, v verdict, rule string, want finding.Answer) {
		require.NotEmpty(t, v.findings)
		for _, f := range v.findings {
			assert.Equal(t, []any{rule, want, finding.Error}, []any{f.Check, f.Answer, f.Severity})
		}
		_, skipped := v.skips["check/fir/stage "+rule]
		assert.Equal(t, want != finding.NotFound, skipped)
	}
	for status, want := range map[int]finding.Answer{404: finding.NotFound, 403: finding.NotAllowed, 429: finding.CouldNotAsk, 503: finding.CouldNotAsk} {
		for image, rule := range map[string]string{"harness": "test-harness", "fir-index": "index-image"} {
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
	for status, want := range map[int]finding.Answer{403: finding.NotAllowed, 404: finding.CouldNotAsk, 503: finding.CouldNotAsk} {
		t.Run("sku/"+http.StatusText(status), func(t *testing.T) {
			s := newSite(t)
			s.ocm.Fail(ocmtest.QuotasPath, slices.Repeat([]int{status}, 10)...)
			assertAnswer(t, s.check(t), "sku", want)
		})
	}
}

func TestOfflineAsksNothingAndPassesNothing(t *testing.T) {
	s := newSite(t)
	s.offline = true
	v := s.check(t)
	assert.Empty(t, v.findings)
	for _, rule := range []string{"sku", "test-harness", "index-image", "operator-name", "default-channel", "install-mode", "csv-permissions", "csv-deployments"} {
		assert.Contains(t, v.skips["check/fir/stage "+rule], "--offline", rule)
	}
	assert.NotContains(t, v.skips, "check/oak/stage install-mode", "its bundles are here")
	assert.Empty(t, s.registry.Requests())
	assert.Zero(t, s.ocm.Requests(ocmtest.TokenPath))
}

func TestFailOnSkip(t *testing.T) {
	base := newSite(t)
	base.env = nil
	for _, c := range []struct {
		setting string
		offline bool
		errors  int
	}{{"never", false, 0}, {"online", false, 3}, {"online", true, 0}, {"always", true, 7}} {
		s := base.edit(t, settings, "", "  failOnSkip: "+c.setting)
		s.offline = c.offline
		v := s.check(t)
		assert.Len(t, v.findings.Errors(), c.errors, c)
		if !c.offline {
			assert.Contains(t, v.skips["check/oak/stage sku"], ocm.TokenVariable)
		}
	}
}
