package publish_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/addon"
	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/release/publish"
	"scoper/internal/testutil/ocmtest"
	"scoper/internal/testutil/repotest"
)

const (
	atlasPath   = ocmtest.AddonsPath + "/atlas"
	versionPath = atlasPath + "/versions/1.10.0"
)

// site is a mock OCM, and the services of it that get addons.
type site struct {
	*ocmtest.Server
	t         *testing.T
	services  []config.OCMService
	confirmed bool
}

func newSite(t *testing.T, services ...config.OCMService) *site {
	return &site{Server: ocmtest.New(t), t: t, services: services}
}

func bothServices(t *testing.T) *site {
	return newSite(t, config.ClustersService, config.AddonsService)
}

func (s *site) publishAddon(a *addon.Addon) (publish.Report, error) {
	var wanted []publish.Wanted
	for _, service := range s.services {
		wanted = append(wanted, publish.Wanted{Service: service, Bodies: publish.BodiesOf(a, service)})
	}

	token := func(name string) string { return map[string]string{ocm.TokenVariable: ocmtest.AccessToken}[name] }
	job := publish.Job{
		Client:    &ocm.Client{FirstRetry: time.Millisecond},
		Site:      ocm.SiteAt(s.URL, s.URL+ocmtest.TokenPath, token),
		Apply:     true,
		Confirmed: s.confirmed,
	}

	return job.Publish(s.t.Context(), wanted)
}

func (s *site) publish(files repotest.Files) (publish.Report, error) {
	return s.publishAddon(load(s.t, files, "atlas", "stage"))
}

// mustPublish publishes atlas without a warning, and returns the writes.
func (s *site) mustPublish(files repotest.Files) []string {
	s.t.Helper()

	report, err := s.publish(files)
	require.NoError(s.t, err)
	require.Empty(s.t, report.Warnings)

	return s.writes()
}

func (s *site) writes() []string {
	var writes []string
	for _, write := range s.TakeWrites() {
		writes = append(writes, write.String())
	}

	return writes
}

// The mock validates each request, and replies in another form than it was sent.
func TestEveryExampleIsWrittenOnce(t *testing.T) {
	examples, err := filepath.Glob("../../../testdata/repos/render/*/ocm/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, examples)

	for _, file := range examples {
		name := strings.TrimSuffix(filepath.Base(file), ".json")

		t.Run(name, func(t *testing.T) {
			folder, environment, _ := strings.Cut(name, ".")
			loaded := load(t, repotest.Read(t, filepath.Dir(filepath.Dir(file))), folder, environment)
			s := bothServices(t)

			first, err := s.publishAddon(loaded)
			require.NoError(t, err)
			assert.Empty(t, first.Warnings)
			assert.NotEmpty(t, s.writes())

			_, err = s.publishAddon(loaded)
			require.NoError(t, err)
			assert.Empty(t, s.writes())
		})
	}
}

func TestEveryFieldThatLeavesGitIsCleared(t *testing.T) {
	s := newSite(t, config.AddonsService)
	s.confirmed = true

	full := atlasWith(t, everyField, "packageImage: quay.io/example/package:1\n")
	s.mustPublish(full.Edited(t, metadataFile, "namespaceAnnotations: {}", "namespaceAnnotations: {a: b}"))

	assert.Equal(t, []string{
		"PATCH addons_mgmt/v1/addons/atlas common_annotations,common_labels,config,credentials_requests,docs_link," +
			"has_external_resources,managed_service,namespaces,parameters",
		"PATCH addons_mgmt/v1/addons/atlas/versions/1.10.0 additional_catalog_sources,config,metrics_federation," +
			"monitoring_stack,package_image,parameters,pull_secret_name,requirements,sub_operators",
	}, s.mustPublish(repotest.Demo(t)))

	left := asJSON(t, s.Stored(atlasPath)) + asJSON(t, s.Stored(versionPath))
	assert.NotRegexp(t, `docs.example|maps|bucket|match_names|10m|"pull"|extra|far-north|Size|nodes|helper|package:1|"a"`, left)
	assert.Equal(t, false, s.Stored(atlasPath)["managed_service"])

	assert.Empty(t, s.mustPublish(repotest.Demo(t)))
}

func TestSmallEditsAreSeen(t *testing.T) {
	full := atlasWith(t, everyField, "")

	tests := map[string]struct{ old, replacement, field string }{
		"a false that leaves a requirement": {", aws.sts.enabled: false", "", "requirements"},
		"a number in a requirement":         {"nodes.compute: 3", "nodes.compute: 4", "requirements"},
		"a parameter that becomes optional": {"required: true", "required: false", "parameters"},
		"a default":                         {`default_value: ""`, `default_value: "1"`, "parameters"},
		"the channel":                       {"defaultChannel: stable", "defaultChannel: fast", "channel"},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, config.ClustersService)
			s.mustPublish(full)

			writes := s.mustPublish(full.Edited(t, metadataFile, test.old, test.replacement))

			assert.Equal(t, []string{"PATCH clusters_mgmt/v1/addons/atlas/versions/1.10.0 " + test.field}, writes)
		})
	}
}

func TestParametersThatChangePlacesAreWritten(t *testing.T) {
	const parameter = "  - {id: %s, name: N, description: D, value_type: string, required: false, editable: true, enabled: true}\n"
	inOrder := func(first, second string) repotest.Files {
		return atlasWith(t, "", "addOnParameters:\n"+fmt.Sprintf(parameter+parameter, first, second))
	}

	s := bothServices(t)
	s.mustPublish(inOrder("a", "b"))

	assert.Equal(t, []string{
		"PATCH clusters_mgmt/v1/addons/atlas/versions/1.10.0 parameters",
		"PATCH addons_mgmt/v1/addons/atlas/versions/1.10.0 parameters",
	}, s.mustPublish(inOrder("b", "a")))
}

func TestWhatGitDoesNotDecideIsLeftAlone(t *testing.T) {
	s := newSite(t, config.ClustersService)
	s.mustPublish(repotest.Demo(t))

	at := ocmtest.ClustersPath + "/atlas"
	s.Set(at, "hidden", true)
	s.Set(at, "requirements", []ocmtest.Object{{"id": "of-the-version"}})

	assert.Empty(t, s.mustPublish(repotest.Demo(t)))
}

func TestOnlyOCMsOwnWordIsAbsence(t *testing.T) {
	answers := map[string]struct {
		status int
		reply  any
	}{
		"an outage":           {http.StatusServiceUnavailable, ocmtest.Object{"kind": "Error"}},
		"no permission":       {http.StatusForbidden, ocmtest.Object{"kind": "Error"}},
		"a gateway's 404":     {http.StatusNotFound, "default backend - 404"},
		"a redirect":          {http.StatusFound, nil},
		"a page that is text": {http.StatusOK, "Sign in"},
		"an empty object":     {http.StatusOK, ocmtest.Object{}},
	}

	for name, answer := range answers {
		for _, at := range []string{atlasPath, versionPath} {
			t.Run(name+" "+at, func(t *testing.T) {
				s := bothServices(t)
				s.mustPublish(repotest.Demo(t))

				s.Interfere(func(r *http.Request, _ []byte, status int, reply any) (int, any) {
					if r.URL.Path == at {
						return answer.status, answer.reply
					}

					return status, reply
				})
				_, err := s.publish(repotest.Demo(t).Edited(t, metadataFile, "Releases through", "Ships in"))

				require.ErrorContains(t, err, "reading atlas from OCM's addons service")
				assert.Empty(t, s.writes(), "not even to the service that has answered")
			})
		}
	}
}

func TestACreationWhoseAnswerIsLostIsNotAnError(t *testing.T) {
	s := newSite(t, config.ClustersService)
	s.Interfere(func(_ *http.Request, _ []byte, status int, reply any) (int, any) {
		if status == http.StatusCreated {
			return http.StatusBadGateway, nil
		}

		return status, reply
	})

	s.mustPublish(repotest.Demo(t))

	assert.NotNil(t, s.Stored(ocmtest.ClustersPath+"/atlas/versions/1.10.0"))
}

func TestServicesMayShareTheirData(t *testing.T) {
	s := bothServices(t)
	s.SharesData = true
	files := atlasWith(t, everyField, "")

	s.mustPublish(files)

	assert.NotNil(t, s.Stored(versionPath)["monitoring_stack"])
	assert.Empty(t, s.mustPublish(files))
}

func TestRisksWaitForConfirmation(t *testing.T) {
	full := atlasWith(t, everyField, "")

	tests := map[string]struct {
		files repotest.Files
		risk  string
	}{
		"an index":    {full.Edited(t, imagesetFile, "atlas-index", "other"), "other images (indexImage)"},
		"a package":   {atlasWith(t, everyField, "packageImage: quay.io/a/b:1\n"), "other images (packageImage)"},
		"a catalog":   {full.Edited(t, metadataFile, "extra:1", "extra:2"), "other images (additionalCatalogSources)"},
		"a namespace": {full.Edited(t, metadataFile, "- redhat-atlas", "- redhat-globe"), "the namespace redhat-atlas leaves"},

		"the install mode": {full.Edited(t, metadataFile, "OwnNamespace", "AllNamespaces"), "install mode changes"},
		"the operator":     {full.Edited(t, metadataFile, "operatorName: ", "operatorName: next-"), "operator name changes"},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := bothServices(t)
			s.mustPublish(full)

			report, err := s.publish(test.files)
			require.ErrorIs(t, err, publish.ErrUnconfirmed)
			assert.Equal(t, 1, strings.Count(err.Error(), test.risk), err)
			assert.True(t, report.Unconfirmed)
			assert.Empty(t, s.writes())

			s.confirmed = true
			assert.Len(t, s.mustPublish(test.files), 2)
		})
	}
}

func TestANewVersionNeedsNoConfirmation(t *testing.T) {
	s := newSite(t, config.ClustersService)
	s.mustPublish(repotest.Demo(t))

	for _, version := range []string{"1.11.0", "1.12.0", "2.0.0-rc.1"} {
		next := repotest.Demo(t).Edited(t, imagesetFile, "1.10.0", version).Edited(t, imagesetFile, "atlas-index", "next")
		assert.Equal(t, []string{"POST clusters_mgmt/v1/addons/atlas/versions"}, s.mustPublish(next))
	}

	// The newest is on the list's second page.
	report, err := s.publish(repotest.Demo(t))
	require.NoError(t, err)
	assert.Equal(t, []string{"OCM keeps version 2.0.0-rc.1, which is newer than 1.10.0; to go back, release a higher version"},
		report.Warnings)
}

func TestAChangeThatOCMDropsIsAWarning(t *testing.T) {
	s := newSite(t, config.ClustersService)
	s.Ignores = []string{"docs_link"}
	s.mustPublish(atlasWith(t, "link: https://docs.example.com\n", ""))

	report, err := s.publish(repotest.Demo(t))

	require.NoError(t, err)
	require.Len(t, report.Warnings, 1)
	assert.Contains(t, report.Warnings[0], "still differs from git: it would need to update docs_link of the addon")
}

func TestARefusalDoesNotRepeatAVariable(t *testing.T) {
	s := newSite(t, config.ClustersService)
	s.Interfere(func(r *http.Request, body []byte, status int, reply any) (int, any) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/versions") {
			return http.StatusBadRequest, ocmtest.Object{"kind": "Error", "reason": "bad channel in " + string(body)}
		}

		return status, reply
	})

	report, err := s.publish(atlasWith(t, "", "config: {env: [{name: KEY, value: 'far<north'}]}\n"))

	require.ErrorContains(t, err, "could not create version 1.10.0 in the clusters service")
	require.ErrorContains(t, err, "bad channel")
	require.ErrorContains(t, err, "KEY")
	assert.NotContains(t, err.Error(), "north")
	assert.Equal(t, "created the addon in the clusters service", report.Done())
}

func TestADiffHidesAValueThatWasSetByHand(t *testing.T) {
	s := newSite(t, config.ClustersService)
	files := atlasWith(t, "", "config: {env: [{name: KEY, value: from-git}]}\n")
	s.mustPublish(files)

	byHand := []ocmtest.Object{{"name": "KEY", "value": "by-hand"}}
	s.Set(ocmtest.ClustersPath+"/atlas/versions/1.10.0", "config", ocmtest.Object{"add_on_environment_variables": byHand})

	report, err := s.publish(files)

	require.NoError(t, err)
	assert.Regexp(t, `(?s)- +value: .*hidden.*\+ +value: from-git`, report.Diff())
	assert.NotContains(t, report.Diff(), "by-hand")
}

func TestOnlyA403IsToldWithItsReason(t *testing.T) {
	for status, isTold := range map[int]bool{http.StatusForbidden: true, http.StatusUnauthorized: false} {
		s := newSite(t, config.ClustersService)
		s.Interfere(func(*http.Request, []byte, int, any) (int, any) {
			return status, ocmtest.Object{"kind": "Error", "reason": "OCM's own words"}
		})

		_, err := s.publish(repotest.Demo(t))

		require.ErrorIs(t, err, ocm.ErrNotAllowed)
		assert.Equal(t, isTold, strings.Contains(err.Error(), "OCM's own words"), err)
	}
}
