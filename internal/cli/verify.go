package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/affected/verify"
)

// commitsWithoutBase is how far verify looks back where a pipeline has no base.
const commitsWithoutBase = 10

type verifyOptions struct {
	base      string
	head      string
	narrowing affected.Narrowing
	each      bool
	last      int
	format    string
}

func (a *app) verifyCommand() *cobra.Command {
	var o verifyOptions

	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Test that a plan skips nothing that it should run",
		Long: `Run every target that works offline, on the base and on head, and compare what
they produce. Fail if the plan skips a target whose output differs. Also count the
targets that the plan selects though their output is the same.

Where there is no base, as in a scheduled pipeline, verify the last ` + strconv.Itoa(commitsWithoutBase) + ` commits.`,
		Example: `  scoper verify                  # my change
  scoper verify --last 200       # each of 200 commits against its parent
  scoper verify --base v1.0 --each`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.verify(cmd.Context(), o)
		},
	}

	addHeadFlag(cmd, &o.head)
	addNarrowingFlags(cmd, &o.narrowing)
	addIgnoredFlags(cmd, "all")
	addFormatFlag(cmd, &o.format, formatText, formatJSON)

	flags := cmd.Flags()
	flags.StringVar(&o.base, "base", "", "compare with the commit where head branched from `REF` (default: as for plan)")
	flags.BoolVar(&o.each, "each", false, "verify each commit from the base to head against its parent")
	flags.IntVar(&o.last, "last", 0, "verify each of the last `N` commits against its parent")
	cmd.MarkFlagsMutuallyExclusive("last", "base")

	return cmd
}

func (a *app) verify(ctx context.Context, o verifyOptions) error {
	revisions, err := a.revisionsToVerify(ctx, o)
	if err != nil {
		return err
	}

	// This plan is made only because it refuses unknown addons and environments.
	if o.narrowing.Narrows() {
		if _, err := a.makePlan(ctx, selection{head: o.head, all: true, Narrowing: o.narrowing}); err != nil {
			return err
		}
	}

	verdicts, err := a.compareRevisions(ctx, revisions, o)
	if err != nil {
		return err
	}

	if err := a.printVerifySummary(verdicts, o.format); err != nil {
		return err
	}

	return checkVerdicts(verdicts)
}

// revisionsToVerify returns at least two revisions, oldest first. Each is to be
// compared with the next.
func (a *app) revisionsToVerify(ctx context.Context, o verifyOptions) ([]string, error) {
	head, err := a.resolveHead(ctx, o.head)
	if err != nil {
		return nil, err
	}
	if head.commit == "" {
		return nil, errors.New("verify compares commits, and there are none here")
	}

	if o.last > 0 {
		return a.history(ctx, "", head.commit, o.last)
	}

	base, err := a.baseToVerify(ctx, head.commit, o.base)
	if err != nil {
		return nil, err
	}
	if base == "" || o.each {
		return a.history(ctx, base, head.commit, commitsWithoutBase)
	}

	return []string{base, head.revision}, nil
}

// baseToVerify returns the oldest base that a plan of the commit head would have, or
// "" for none. ref is --base. If it is given, there must be a base.
func (a *app) baseToVerify(ctx context.Context, head, ref string) (string, error) {
	origin, err := a.baseChooser(affected.Coverage{AddonsDir: a.addonsDir}).Choose(ctx, head, ref)
	if err != nil {
		return "", err
	}

	if len(origin.Bases) > 0 {
		return origin.Bases[len(origin.Bases)-1].Commit, nil
	}
	if ref != "" {
		return "", errors.New(origin.Fallback)
	}

	return "", nil
}

// history returns the commits from base to head along first parents, oldest first.
// If base is "", it goes back up to count steps from head.
func (a *app) history(ctx context.Context, base, head string, count int) ([]string, error) {
	commits, err := a.repository.FirstParents(ctx, base, head, count)
	if err != nil {
		return nil, err
	}
	if len(commits) < 2 {
		return nil, errors.New("there is no commit with a parent to verify in that range")
	}

	return commits, nil
}

// compareRevisions returns a verdict for each revision after the first. That can
// take long, so as text each verdict is printed as soon as it is known.
func (a *app) compareRevisions(ctx context.Context, revisions []string, o verifyOptions) ([]verify.Verdict, error) {
	var verdicts []verify.Verdict

	before := a.performRevision(ctx, revisions[0], o.narrowing)
	for _, revision := range revisions[1:] {
		after := a.performRevision(ctx, revision, o.narrowing)

		verdict := a.verdictOn(ctx, before, after)
		if err := ctx.Err(); err != nil {
			return nil, err
		}

		if o.format == formatText {
			if err := a.print(a.style().Verdict(verdict)); err != nil {
				return nil, err
			}
		}

		verdicts = append(verdicts, verdict)
		before = after
	}

	return verdicts, nil
}

// performedRevision holds the outputs of a revision's targets, or says why there are none.
type performedRevision struct {
	revision string
	outputs  verify.Outputs
	err      error
}

// performRevision does all the work of a revision. It lists a commit in full,
// because deriving one listing from another is among the shortcuts to be verified.
func (a *app) performRevision(ctx context.Context, revision string, only affected.Narrowing) performedRevision {
	tree, err := a.loadRevisionWith(ctx, revision, a.repository.ListInFull)
	if err != nil {
		return performedRevision{revision: revision, err: err}
	}

	outputs, err := verify.Perform(ctx, tree, only)

	return performedRevision{revision: revision, outputs: outputs, err: err}
}

// verdictOn compares the plan between two revisions with their outputs. An error
// only makes it NotVerified, since old commits may predate the addons or have a
// broken configuration.
func (a *app) verdictOn(ctx context.Context, before, after performedRevision) verify.Verdict {
	plan, planErr := a.planBetween(ctx, before.revision, after.revision)

	firstErr := cmp.Or(planErr, before.err, after.err)
	if firstErr != nil {
		return verify.Verdict{Base: before.revision, Head: after.revision, NotVerified: firstErr.Error()}
	}

	return verify.Compare(plan, before.outputs, after.outputs)
}

// planBetween plans the revision head against one commit, and reuses no results.
func (a *app) planBetween(ctx context.Context, base, head string) (*affected.Plan, error) {
	tree, err := a.loadRevision(ctx, head)
	if err != nil {
		return nil, err
	}

	origin := affected.Origin{
		Bases:    []affected.Base{{Commit: base}},
		Coverage: affected.Coverage{AddonsDir: a.addonsDir},
	}

	return affected.Make(ctx, tree, origin, a.repository.Commit, nil)
}

// verdictList is what `verify -o json` prints.
type verdictList struct {
	Version  int              `json:"version"`
	Verdicts []verify.Verdict `json:"comparisons"`
}

func (a *app) printVerifySummary(verdicts []verify.Verdict, format string) error {
	if format == formatJSON {
		return a.printJSON(verdictList{Version: affected.Version, Verdicts: verdicts})
	}

	return a.print(a.style().VerdictTotals(verdicts))
}

// checkVerdicts fails if a plan has missed a target, or if no comparison could be made.
func checkVerdicts(verdicts []verify.Verdict) error {
	verified := 0

	for _, verdict := range verdicts {
		if len(verdict.Missed) > 0 {
			return errFailed
		}
		if verdict.NotVerified == "" {
			verified++
		}
	}

	if verified == 0 {
		return errors.New("nothing could be verified: " + verdicts[0].NotVerified)
	}

	return nil
}
