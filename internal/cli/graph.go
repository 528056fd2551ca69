package cli

import (
	"context"

	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/output/diagram"
)

type graphOptions struct {
	head      string
	narrowing affected.Narrowing
	format    string
}

func (a *app) graphCommand() *cobra.Command {
	var o graphOptions

	cmd := &cobra.Command{
		Use:   "graph",
		Short: "Show every target and what it depends on",
		Long:  `Show every target, affected or not, and the targets that it depends on.`,
		Example: `  scoper graph --addon-name cedar
  scoper graph -o dot | dot -Tsvg > graph.svg`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.graph(cmd.Context(), o)
		},
	}

	addHeadFlag(cmd, &o.head)
	addNarrowingFlags(cmd, &o.narrowing)
	addIgnoredFlags(cmd, "all", "base")
	addFormatFlag(cmd, &o.format, formatText, formatJSON, formatMermaid, formatDOT)

	return cmd
}

func (a *app) graph(ctx context.Context, o graphOptions) error {
	plan, err := a.makePlan(ctx, selection{head: o.head, all: true, Narrowing: o.narrowing})
	if err != nil {
		return err
	}

	return a.printDiagram(diagram.OfGraph(plan), o.format)
}
