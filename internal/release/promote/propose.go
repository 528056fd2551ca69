package promote

import (
	"context"
	"fmt"
	"strings"

	"scoper/internal/client/gitlab"
	"scoper/internal/output/markdown"
)

// propose writes the branch, then the merge request. Either is left as it is if
// it is right already: a needless push would clear the approvals.
func (p *promotion) propose(ctx context.Context) error {
	open := p.history.open
	if open.State == gitlab.Locked {
		return fmt.Errorf("%s is being merged; run this job again", open.URL)
	}
	if open.IID != 0 && p.history.edited {
		p.Summary = "left alone: someone has added commits to the merge request"
		if open.Content != p.release.Content || open.IndexImage != p.release.IndexImage {
			p.Faults = append(p.Faults, fmt.Sprintf("proposing %s would drop the commits that someone added to %s; merge or close it, then run this job again",
				p.release.Version, open.URL))
		}
		return nil
	}
	changes, err := fingerprint(p.changes)
	if err != nil {
		return err
	}
	title := fmt.Sprintf("Promote %s %s to %s", inert(p.release.Source), p.release.Version, inert(p.environment))
	// Without an open merge request, the branch may be a merged one that was kept.
	if open.IID == 0 || changes != p.history.changes {
		message := title + "\n\n" + fmt.Sprintf(trailer, p.Job.TopPipelineID, changes)
		if err := p.Client.ReplaceBranch(ctx, p.branch, p.start, message, p.changes); err != nil {
			return err
		}
	}
	saved := open.MergeRequest
	if description := p.description(); saved.Description != description {
		saved, err = p.Client.SaveMergeRequest(ctx, gitlab.MergeRequest{
			IID: open.IID, Title: keepDraft(open.Title) + title, Description: description, SourceBranch: p.branch, TargetBranch: p.Branch,
		})
		if err != nil {
			return err
		}
	}
	p.MergeRequest = saved.URL
	p.Summary = fmt.Sprintf("proposed %s for %s in %s", p.release.Version, strings.Join(p.addons, ", "), saved.URL)
	return nil
}

// keepDraft returns the start of a title with which someone holds the merge back.
func keepDraft(title string) string {
	const draft = "Draft: "
	if strings.HasPrefix(title, draft) {
		return draft
	}
	return ""
}

func (p *promotion) description() string {
	lines := []string{
		fmt.Sprintf("Releases %s %s to %s.", markdown.Code(p.release.Source), markdown.Code(p.release.Version), markdown.Code(p.environment)),
		"",
		"- Index: " + markdown.Code(p.release.IndexImage),
	}
	if p.release.PackageImage != "" {
		lines = append(lines, "- Package: "+markdown.Code(p.release.PackageImage))
	}
	if job := p.Job; job.Commit != "" {
		commit := markdown.Link(markdown.Code(fmt.Sprintf("%.8s", job.Commit)), job.Project.URL+"/-/commit/"+job.Commit)
		lines = append(lines, fmt.Sprintf("- Built from %s by %s", commit, markdown.Link("this pipeline", job.PipelineURL)))
	}
	for i, change := range p.changes {
		lines = append(lines, fmt.Sprintf("- Addon %s: %s", markdown.Code(p.addons[i]), markdown.Code(change.Path)))
	}
	r := record{Pipeline: p.Job.TopPipelineID, Version: p.release.Version, Content: p.release.Content, IndexImage: p.release.IndexImage, Addons: p.addons}
	return strings.Join(append(lines, "",
		"Close this merge request to turn the release down; scoper will not propose it again. While it is open, a newer release takes its place.",
		"", r.String()), "\n")
}
