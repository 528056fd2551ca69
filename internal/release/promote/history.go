package promote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/client/gitlab"
)

const (
	recordStart = "<!-- scoper:promotion v1 "
	recordEnd   = " -->"
	// trailer ends a promotion's commit message. The branch and the description
	// are written one after the other, so each must say for itself what it holds.
	trailerStart = "Scoper-Promotion: "
	trailer      = trailerStart + "v1 pipeline=%d changes=%s"
)

// record is what a merge request proposes, as kept in its description.
type record struct {
	Pipeline   int64    `json:"pipeline"`
	Version    string   `json:"version"`
	Content    string   `json:"content"`
	IndexImage string   `json:"indexImage"`
	Addons     []string `json:"addons"`
}

// String gives one HTML comment, which no name can end: JSON escapes ">".
func (r record) String() string {
	encoded, _ := json.Marshal(r) // text and numbers always encode
	return recordStart + string(encoded) + recordEnd
}

// proposal is a merge request from the promotion's branch. Its record is zero if
// someone has deleted it.
type proposal struct {
	gitlab.MergeRequest
	record
}

// history is all that has been proposed for one source and environment.
type history struct {
	// proposals are newest first.
	proposals []proposal
	// open has no IID if none is open.
	open proposal
	// pipeline is the newest that has proposed anything.
	pipeline int64
	// changes is the fingerprint of the branch's edits, if they are scoper's.
	changes string
	// edited says that the branch ends in someone else's commit.
	edited bool
}

func readHistory(ctx context.Context, client *gitlab.Client, source, target string) (history, error) {
	var h history
	mergeRequests, err := client.MergeRequestsFrom(ctx, source, target)
	if err != nil {
		return h, err
	}
	for _, m := range mergeRequests {
		p := proposal{MergeRequest: m}
		_, encoded, _ := strings.Cut(m.Description, recordStart)
		if json.NewDecoder(strings.NewReader(encoded)).Decode(&p.record) != nil {
			p.record = record{}
		}
		if m.State == gitlab.Opened || m.State == gitlab.Locked {
			h.open = p
		}
		h.proposals, h.pipeline = append(h.proposals, p), max(h.pipeline, p.Pipeline)
	}
	tip, err := client.Tip(ctx, source)
	if errors.Is(err, gitlab.ErrNotFound) {
		return h, nil
	} else if err != nil {
		return h, err
	}
	var pipeline int64
	_, rest, _ := strings.Cut(tip.Message, trailerStart)
	_, err = fmt.Sscanf(trailerStart+rest, trailer, &pipeline, &h.changes)
	h.pipeline, h.edited = max(h.pipeline, pipeline), err != nil
	return h, nil
}

// objection says why a release must not be proposed to an addon that lacks it:
// people have turned it down, or have taken it back.
func (h history) objection(release Release, c consumer) string {
	for _, p := range h.proposals {
		if !slices.Contains(p.Addons, c.id) {
			continue
		}
		same := p.Version == release.Version && p.Content == release.Content
		switch {
		case p.State == gitlab.Merged && c.usesImageSets && p.Version == release.Version:
			return fmt.Sprintf("was merged in %s and then reverted; release a fix under a new version", p.URL)
		case !same:
		case p.State == gitlab.Closed:
			return fmt.Sprintf("was turned down by closing %s; reopen that to release it", p.URL)
		case p.State == gitlab.Merged && c.indexImage != p.IndexImage:
			return fmt.Sprintf("was merged in %s and then reverted or replaced; set indexImage by hand to go back to it", p.URL)
		default:
			// It is open or in use, which outweighs whatever came before.
			return ""
		}
	}
	return ""
}
