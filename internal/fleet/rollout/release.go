package rollout

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// How many releases a record remembers.
const (
	// A release that has passed here may yet fail in a later wave, so the one before it stays too.
	maxHealthyReleases = 2
	maxRejections      = 10
)

// Release names one render of an addon, and the deploy that brought it.
type Release struct {
	Commit       string `json:"commit"`
	RenderDigest string `json:"renderDigest"`
	// Version is that of the imageset or the current CSV, or "" if git does not say.
	Version  string `json:"version,omitempty"`
	Pipeline string `json:"pipeline,omitempty"`
}

// String names the release for people.
func (r Release) String() string {
	if r.Version == "" {
		return fmt.Sprintf("the release of commit %.12s", r.Commit)
	}
	return fmt.Sprintf("release %s of commit %.12s", r.Version, r.Commit)
}

// Soak is what the health gate has found of one release on one shard.
type Soak struct {
	Release `json:",inline"`
	// Started is just before the release was written to the shard.
	Started metav1.MicroTime `json:"started"`
	// Baseline is just before this version was first tried here. A cluster that was
	// unhealthy then is no fault of the release.
	Baseline metav1.MicroTime `json:"baseline"`
	Result   SoakResult       `json:"result"`
	// Message gives the grounds of any result but SoakRunning.
	Message string `json:"message,omitempty"`
	// Confirmed means that a person has deployed the release although it was
	// rejected. It is not rolled back again.
	Confirmed bool `json:"confirmed,omitempty"`
}

// SoakResult says how far a soak has come.
type SoakResult string

// The results of a soak.
const (
	SoakRunning       SoakResult = "Soaking"
	SoakPassed        SoakResult = "Passed"
	SoakProvedNothing SoakResult = "ProvedNothing" // no cluster has the addon
	SoakUnhealthy     SoakResult = "Unhealthy"     // and the release is still there
	SoakRollingBack   SoakResult = "RollingBack"
	SoakRolledBack    SoakResult = "RolledBack"
)

// Cleared reports whether later waves may have the release. It is false for a nil Soak.
func (s *Soak) Cleared() bool {
	return s != nil && (s.Result == SoakPassed || s.Result == SoakProvedNothing)
}

// HasFailed reports whether the release was found unhealthy. It is false for a nil Soak.
func (s *Soak) HasFailed() bool {
	return s != nil && s.Result != SoakRunning && !s.Cleared()
}

// IsOf reports whether the soak is that of a render. It is false for a nil Soak.
func (s *Soak) IsOf(renderDigest string) bool {
	return s != nil && s.RenderDigest == renderDigest
}

// Rejection is a release that was rolled back because it was unhealthy.
type Rejection struct {
	Release `json:",inline"`
	// Message says where it was unhealthy, and why.
	Message string `json:"message"`
	// Baseline is that of its soak here.
	Baseline metav1.MicroTime `json:"baseline"`
	// Told means that its merge request has a comment about it.
	Told bool `json:"told,omitempty"`
}

// BaselineOf returns the Baseline of an earlier try at a version, unless that has passed.
// Without it, the clusters that a version has broken would excuse its next render.
func (s Status) BaselineOf(version string) (baseline metav1.MicroTime, exists bool) {
	if version == "" {
		return metav1.MicroTime{}, false
	}
	if s.Soak != nil && s.Soak.Version == version {
		return s.Soak.Baseline, !s.Soak.Cleared()
	}

	for _, rejection := range s.Rejected {
		if rejection.Version == version {
			return rejection.Baseline, true
		}
	}
	return metav1.MicroTime{}, false
}

// HasPassed reports whether a render is one of the healthy releases.
func (s Status) HasPassed(renderDigest string) bool {
	return slices.ContainsFunc(s.HealthyReleases, func(r Release) bool { return r.RenderDigest == renderDigest })
}

// RejectionOf returns the rejection of a render, or nil if it has none.
func (s Status) RejectionOf(renderDigest string) *Rejection {
	for i := range s.Rejected {
		if s.Rejected[i].RenderDigest == renderDigest {
			return &s.Rejected[i]
		}
	}
	return nil
}

// Reject records a rejection, on a shard that has had a soak. Its release stops counting as healthy.
func (s *Status) Reject(rejection Rejection) {
	rejection.Message = truncate(rejection.Message)
	rejection.Baseline = s.Soak.Baseline

	s.ForgetRejection(rejection.RenderDigest)
	s.Rejected = putFirst(s.Rejected, rejection, maxRejections)
	s.forgetHealthy(rejection.RenderDigest)
}

// ForgetRejection lets a render be deployed again.
func (s *Status) ForgetRejection(renderDigest string) {
	s.Rejected = slices.DeleteFunc(s.Rejected, func(r Rejection) bool { return r.RenderDigest == renderDigest })
}

// BeginSoak replaces the last soak. The verdict on that one no longer blocks the addon.
func (s *Status) BeginSoak(soak Soak) {
	s.Soak = &soak

	if reason := s.BlockedBy(); reason == Rejected || reason == UnhealthyRelease {
		s.setCondition(conditionBlocked, metav1.ConditionFalse, string(Soaking), "")
	}
}

// EndSoak gives the soak its result. A release that is cleared becomes the last healthy one.
func (s *Status) EndSoak(result SoakResult, message string) {
	s.Soak.Result = result
	s.Soak.Message = truncate(message)

	if s.Soak.Cleared() {
		s.forgetHealthy(s.Soak.RenderDigest)
		s.HealthyReleases = putFirst(s.HealthyReleases, s.Soak.Release, maxHealthyReleases)
	}
}

func (s *Status) forgetHealthy(renderDigest string) {
	s.HealthyReleases = slices.DeleteFunc(s.HealthyReleases, func(r Release) bool {
		return r.RenderDigest == renderDigest
	})
}

// putFirst inserts an item at the front of a list, and keeps at most limit items.
func putFirst[T any](list []T, item T, limit int) []T {
	list = slices.Insert(list, 0, item)
	return list[:min(len(list), limit)]
}

// LastHealthyBut returns the latest healthy release other than the one with this render.
func (s Status) LastHealthyBut(renderDigest string) (release Release, exists bool) {
	for _, release := range s.HealthyReleases {
		if release.RenderDigest != renderDigest {
			return release, true
		}
	}
	return Release{}, false
}

// HasAppliedHandover reports whether the shard has the release that was handed over.
func (s Status) HasAppliedHandover() bool {
	return s.Handover != nil && s.Handover.Commit == s.Commit && s.Handover.RenderDigest == s.RenderDigest
}

// EndHandoverOf forgets the handover, if it is that of this render.
func (s *Status) EndHandoverOf(renderDigest string) {
	if s.Handover != nil && s.Handover.RenderDigest == renderDigest {
		s.Handover = nil
		s.stopWaiting()
	}
}
