package promote

import (
	"context"
	"fmt"
	"strings"

	"scoper/internal/client/gitlab"
	"scoper/internal/output/markdown"
)

// draftPrefix starts the title of a merge request that someone keeps from merging.
const draftPrefix = "Draft: "

// propose writes the branch, then the merge request. It writes nothing if the open
// merge request is being merged, or has commits that people added.
func (p *promotion) propose(ctx context.Context) error {
	open := p.history.open
	if open.State == gitlab.Locked {
		return fmt.Errorf("%s is being merged; run this job again", open.URL)
	}
	if p.history.hasOpenProposal() && p.history.branchEdited {
		p.reportEditedProposal()
		return nil
	}

	if err := p.writeBranch(ctx); err != nil {
		return err
	}
	saved, err := p.writeMergeRequest(ctx)
	if err != nil {
		return err
	}

	p.outcome.MergeRequest = saved.URL
	p.outcome.Summary = fmt.Sprintf("proposed %s for %s in %s",
		p.release.Version, strings.Join(p.changedAddons, ", "), saved.URL)
	return nil
}

// reportEditedProposal says in the outcome that the open merge request is left
// alone for the sake of people's commits. That is a problem only if it proposes
// another release than this one.
func (p *promotion) reportEditedProposal() {
	p.outcome.Summary = "left alone: someone has added commits to the merge request"

	open := p.history.open
	sameRelease := open.record.Content == p.release.Content &&
		open.record.IndexImage == p.release.IndexImage
	if !sameRelease {
		message := fmt.Sprintf("proposing %s would drop the commits that someone added to %s; "+
			"merge or close it, then run this job again", p.release.Version, open.URL)
		p.outcome.Problems = append(p.outcome.Problems, message)
	}
}

// writeBranch makes the source branch one commit with the planned changes, unless
// an open merge request has them already. A needless push would clear its approvals.
func (p *promotion) writeBranch(ctx context.Context) error {
	fingerprint, err := fingerprintOf(p.changes)
	if err != nil {
		return err
	}

	// Without an open merge request, the branch may be a merged one that was kept.
	upToDate := p.history.hasOpenProposal() && fingerprint == p.history.branchFingerprint
	if upToDate {
		return nil
	}

	lastLine := trailer{pipeline: p.Job.TopPipelineID, fingerprint: fingerprint}
	message := p.title() + "\n\n" + lastLine.String()
	return p.Client.ReplaceBranch(ctx, p.sourceBranch, p.targetCommit, message, p.changes)
}

// writeMergeRequest opens the merge request, or updates the open one if its
// description is out of date. A draft stays a draft.
func (p *promotion) writeMergeRequest(ctx context.Context) (gitlab.MergeRequest, error) {
	open := p.history.open
	description := p.description()
	if open.Description == description {
		return open.MergeRequest, nil
	}

	title := p.title()
	if strings.HasPrefix(open.Title, draftPrefix) {
		title = draftPrefix + title
	}

	return p.Client.SaveMergeRequest(ctx, gitlab.MergeRequest{
		IID:          open.IID,
		Title:        title,
		Description:  description,
		SourceBranch: p.sourceBranch,
		TargetBranch: p.targetBranch,
	})
}

// title returns the merge request's title, which is also the commit's subject.
func (p *promotion) title() string {
	return fmt.Sprintf("Promote %s %s to %s",
		escapeName(p.release.Source), p.release.Version, escapeName(p.environment))
}

// description returns the merge request's Markdown, which ends in its record.
func (p *promotion) description() string {
	release := p.release
	intro := fmt.Sprintf("Releases %s %s to %s.",
		markdown.Code(release.Source), markdown.Code(release.Version), markdown.Code(p.environment))

	details := []string{"- Index: " + markdown.Code(release.IndexImage)}
	if release.PackageImage != "" {
		details = append(details, "- Package: "+markdown.Code(release.PackageImage))
	}
	if p.Job.Commit != "" {
		shortID := fmt.Sprintf("%.8s", p.Job.Commit)
		commit := markdown.Link(markdown.Code(shortID), p.Job.Project.URL+"/-/commit/"+p.Job.Commit)
		pipeline := markdown.Link("this pipeline", p.Job.PipelineURL)
		details = append(details, fmt.Sprintf("- Built from %s by %s", commit, pipeline))
	}
	for i, change := range p.changes {
		addon := markdown.Code(p.changedAddons[i])
		details = append(details, fmt.Sprintf("- Addon %s: %s", addon, markdown.Code(change.Path)))
	}

	const advice = "Close this merge request to turn the release down; " +
		"scoper will not propose it again. While it is open, a newer release takes its place."
	proposed := record{
		Pipeline:   p.Job.TopPipelineID,
		Version:    release.Version,
		Content:    release.Content,
		IndexImage: release.IndexImage,
		Addons:     p.changedAddons,
	}

	paragraphs := []string{intro, strings.Join(details, "\n"), advice, proposed.String()}
	return strings.Join(paragraphs, "\n\n")
}

// escapeName writes each byte but ASCII letters, digits, "-" and "_" as =XX. The
// result is valid in a branch name, and neither mentions anyone nor closes an issue
// in a title or a commit message.
func escapeName(name string) string {
	var escaped strings.Builder
	for _, b := range []byte(name) {
		isLetter := ('a' <= b && b <= 'z') || ('A' <= b && b <= 'Z')
		isDigit := '0' <= b && b <= '9'
		if isLetter || isDigit || b == '-' || b == '_' {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, "=%02X", b)
		}
	}
	return escaped.String()
}
