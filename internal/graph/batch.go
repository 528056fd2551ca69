package graph

// Batch is many selected targets of one kind, which the text of a plan and the comment
// describe together. Its texts are plain, and may hold names from the repository.
type Batch struct {
	// Name takes the place of the targets' ids, and looks like one.
	Name    ID
	Targets []ID
	// Lines say what will happen, in whole sentences.
	Lines []string
	// Exceptions are the addons for which it will not.
	Exceptions []Exception
	// ManualNote is a sentence for whoever is asked to start the targets' manual jobs, or "".
	ManualNote string
}

// Exception is an addon of a Batch that needs a word of its own.
type Exception struct {
	Addon string
	// Why is a clause, without a full stop.
	Why string
}
