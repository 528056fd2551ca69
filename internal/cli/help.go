package cli

// This file lists the commands, and lays out their help.

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"scoper/internal/format/words"
)

// helpWidth is how many columns help may take.
const helpWidth = 80

// otherCommands is the title of the group that has cobra's own commands.
const otherCommands = "More"

// Help shows the commands in the order in which they are added.
func init() { cobra.EnableCommandSorting = false }

// addCommands adds every command, in the groups and the order in which help shows them.
func (a *app) addCommands(root *cobra.Command) {
	add := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})

		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}

	add("See what a change affects",
		a.planCommand(), a.whyCommand(), a.diffCommand(), a.renderCommand(), a.graphCommand())
	add("Test a change",
		a.checkCommand(), a.runCommand(), a.verifyCommand())
	add("Release an addon",
		a.newCommand(), a.bumpCommand(), a.catalogCommand(), a.promoteCommand(), a.listCommand())
	add("Look after the fleet",
		a.statusCommand(), a.reconcileCommand(), a.disableCommand(), a.removeCommand())
	add("Set up a repository",
		a.initCommand(), a.doctorCommand(), a.baselineCommand())
	add("Run in GitLab CI",
		a.pipelineCommand(), a.reportCommand())
	add(otherCommands,
		a.versionCommand())

	addCobraCommands(root)
}

// addCobraCommands adds completion and help, and describes them as all others are.
func addCobraCommands(root *cobra.Command) {
	root.SetCompletionCommandGroupID(otherCommands)
	root.SetHelpCommandGroupID(otherCommands)
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()

	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Short = "Print a script that completes commands in your shell"
			cmd.Long = "Print a script that completes scoper's commands and flags in bash, zsh, fish or " +
				"powershell. The help of each says how to install it."
			cmd.Example = "  source <(scoper completion bash)\n  scoper completion zsh --help"
		case "help":
			cmd.Use = "help [COMMAND]"
			cmd.Short = "Show the help of a command"
			cmd.Long = ""
			cmd.Example = "  scoper help plan"
			cmd.RunE = showHelp
		}
	}
}

// showHelp is `scoper help`. Unlike cobra's own, it takes an unknown command for a mistake.
func showHelp(cmd *cobra.Command, args []string) error {
	named, _, err := cmd.Root().Find(args)
	if err != nil {
		return err
	}

	return named.Help()
}

// help returns what --help prints for a command.
func help(cmd *cobra.Command) string {
	var sections []string
	for _, paragraph := range description(cmd) {
		sections = append(sections, words.Wrap(paragraph, 0, helpWidth))
	}

	add := func(title, body string) {
		if body != "" {
			sections = append(sections, title+":\n"+strings.TrimRight(body, "\n"))
		}
	}

	add("Usage", "  "+usageLine(cmd))
	for _, group := range cmd.Groups() {
		add(group.Title, commandList(cmd, group.ID))
	}
	add("Commands", commandList(cmd, ""))
	add("Examples", cmd.Example)
	add("Flags", flagList(cmd.LocalFlags()))
	add("Global flags", flagList(cmd.InheritedFlags()))

	if cmd.HasSubCommands() {
		sections = append(sections, fmt.Sprintf("Run `%s COMMAND --help` for more about a command.", cmd.CommandPath()))
	}

	return strings.Join(sections, "\n\n") + "\n"
}

// description returns the paragraphs that describe a command, each on one line.
func description(cmd *cobra.Command) []string {
	text := strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short+"."))

	paragraphs := strings.Split(text, "\n\n")
	for i, paragraph := range paragraphs {
		paragraphs[i] = strings.ReplaceAll(paragraph, "\n", " ")
	}

	return paragraphs
}

func usageLine(cmd *cobra.Command) string {
	if cmd.HasSubCommands() {
		return cmd.CommandPath() + " COMMAND [flags]"
	}

	return cmd.UseLine()
}

// commandList gives a line for each of parent's commands that is in the group.
func commandList(parent *cobra.Command, group string) string {
	var list strings.Builder

	for _, cmd := range parent.Commands() {
		if cmd.GroupID == group && !cmd.Hidden {
			fmt.Fprintf(&list, "  %-*s %s\n", cmd.NamePadding(), cmd.Name(), cmd.Short)
		}
	}

	return list.String()
}

// flagList lists the flags that are not hidden. It leaves out --help, which the reader has found.
func flagList(flags *pflag.FlagSet) string {
	shown := new(pflag.FlagSet)
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "help" {
			shown.AddFlag(flag)
		}
	})

	return shown.FlagUsagesWrapped(helpWidth)
}
