package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"scoper/internal/graph"
	"scoper/internal/output/report"
)

func init() { commands = append(commands, (*app).graphCommand) }

func (a *app) graphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph",
		Short: "Show every target and what it depends on",
		Example: `  scoper graph --addon-name cedar
  scoper graph -o dot | dot -Tsvg > graph.svg`,
		Args: takes(0),
	}
	var s selection
	s.headFlag(cmd)
	s.narrowingFlags(cmd)
	ignoreFlags(cmd, "all", "base")
	format := outputFlag(cmd, "text", "json", "mermaid", "dot")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s.all = true
		plan, err := a.plan(cmd.Context(), &s)
		if err != nil {
			return err
		}
		all := graph.Link(plan.Tree.AllTargets())
		diagram := report.GraphDiagram(all)
		if plan.Narrows() {
			// What the kept targets depend on stays, so that no edge is hidden.
			kept := map[string]bool{}
			for _, selected := range plan.Targets {
				kept[string(selected.ID)] = true
			}
			sources := map[string]bool{}
			for _, edge := range diagram.Edges {
				sources[edge.From] = sources[edge.From] || kept[edge.To]
			}
			diagram = report.GraphDiagram(slices.DeleteFunc(all, func(t graph.Target) bool { return !kept[string(t.ID)] && !sources[string(t.ID)] }))
		}
		return a.printDiagram(*format, diagram)
	}
	return cmd
}

func (a *app) printDiagram(format string, diagram *report.Diagram) error {
	switch format {
	case "json":
		return a.printJSON(diagram)
	case "mermaid":
		return a.print(diagram.Mermaid())
	case "dot":
		return a.print(diagram.DOT())
	}
	return a.print(a.style().Graph(diagram))
}
