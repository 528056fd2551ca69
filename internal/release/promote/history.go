package promote

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"scoper/internal/client/gitlab"
)

// proposal is a merge request from the promotion's branch.
type proposal struct {
	gitlab.MergeRequest
	// record is zero if someone has deleted it from the description.
	record record
}

// history is all that has been proposed for one source and environment.
type history struct {
	// proposals are newest first.
	proposals []proposal
	// open is the proposal that is open or being merged. It is zero if none is.
	open proposal
	// newestPipeline is the newest pipeline that has proposed anything.
	newestPipeline int64
	// branchFingerprint identifies the changes on the branch, if scoper made them.
	branchFingerprint string
	// branchEdited says that the branch ends in someone else's commit.
	branchEdited bool
}

// readHistory reads the merge requests from the promotion's branch to the target
// branch, and then the last commit of the promotion's branch, if that exists.
func readHistory(
	ctx context.Context, client *gitlab.Client, sourceBranch, targetBranch string,
) (history, error) {
	mergeRequests, err := client.MergeRequestsFrom(ctx, sourceBranch, targetBranch)
	if err != nil {
		return history{}, err
	}

	var h history
	for _, mr := range mergeRequests {
		p := proposal{MergeRequest: mr, record: parseRecord(mr.Description)}
		h.proposals = append(h.proposals, p)
		h.newestPipeline = max(h.newestPipeline, p.record.Pipeline)
		if mr.State == gitlab.Opened || mr.State == gitlab.Locked {
			h.open = p
		}
	}

	tip, err := client.Tip(ctx, sourceBranch)
	if errors.Is(err, gitlab.ErrNotFound) {
		return h, nil
	}
	if err != nil {
		return history{}, err
	}

	tipTrailer, byScoper := parseTrailer(tip.Message)
	h.newestPipeline = max(h.newestPipeline, tipTrailer.pipeline)
	h.branchFingerprint = tipTrailer.fingerprint
	h.branchEdited = !byScoper
	return h, nil
}

func (h history) hasOpenProposal() bool { return h.open.IID != 0 }

// whyRejected says why a release must not be proposed to an addon that lacks it:
// people have closed its merge request, or have reverted it. Otherwise it returns
// "". The newest proposal of the release to that addon decides.
func (h history) whyRejected(release Release, addon consumer) string {
	for _, p := range h.proposals {
		if !slices.Contains(p.record.Addons, addon.id) || p.record.Version != release.Version {
			continue
		}

		// The version of an imageset that was once merged stays used, whatever
		// the content.
		if p.State == gitlab.Merged && addon.usesImageSets {
			return fmt.Sprintf("was merged in %s and then reverted; "+
				"release a fix under a new version", p.URL)
		}
		if p.record.Content != release.Content {
			continue
		}

		switch {
		case p.State == gitlab.Closed:
			return fmt.Sprintf("was turned down by closing %s; reopen that to release it", p.URL)
		case p.State == gitlab.Merged && addon.indexImage != p.record.IndexImage:
			return fmt.Sprintf("was merged in %s and then reverted or replaced; "+
				"set indexImage by hand to go back to it", p.URL)
		default:
			// It is open or in use, which outweighs whatever came before.
			return ""
		}
	}
	return ""
}
