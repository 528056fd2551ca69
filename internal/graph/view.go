package graph

import "context"

// View shows a kind's targets as text. People read the difference between two revisions
// of it in `scoper diff`, and in the merge request's comment.
// Kinds that point to one View share its section of the comment.
type View struct {
	// Title says what the texts are, in the plural, as in "upgrade graphs".
	Title string
	// Texts returns the text of each side. It contacts nothing, and hides every secret.
	// It gets both sides at once, so that it can mark a hidden value that has changed.
	// The sides of a renamed target have different ids.
	Texts func(ctx context.Context, change Change) (before, after Text)
	// JoinsEqual shows a diff once for all the targets of one addon and environment that have it.
	JoinsEqual bool
}

// Text is a target on one revision. It has no Lines if that revision does not have the target.
type Text struct {
	// Lines each end in a newline. Equal inputs give equal lines.
	Lines string
	// Err says why there are none, for the author of the change.
	Err error
	// Pictures draw the change, so only the side after it has them, even where that has
	// no target. The comment shows them above the diff of the Lines.
	Pictures []Picture
}

// Picture is a drawing of a change.
type Picture struct {
	// Caption is not escaped. Names stand in it between backticks.
	Caption string
	// Mermaid is a small diagram, in whose labels users' text is escaped already.
	Mermaid string
}

// EachSide returns the Texts of a View that looks at one revision at a time.
func EachSide(lines func(Target) (string, error)) func(context.Context, Change) (before, after Text) {
	textOf := func(t *Target) Text {
		if t == nil {
			return Text{}
		}

		text, err := lines(*t)

		return Text{Lines: text, Err: err}
	}

	return func(_ context.Context, change Change) (before, after Text) {
		return textOf(change.Before), textOf(change.After)
	}
}
