// Package syntax parses a Jinja template, with trim_blocks and lstrip_blocks.
//
// [Parse] returns a [File] of statements and expressions. Jinja decides which
// scope a name belongs to before it runs a template, so each body that has
// variables of its own comes with a [Scope].
package syntax

// File is a parsed template.
type File struct {
	Body
	// Blocks holds every block by name, however deeply it is nested.
	Blocks map[string]*Block
	// Uses lists the filters and tests that must exist even if they never run.
	// Those under a condition need not.
	Uses []Use
	// Operands lists the expressions whose truth, text or hash Jinja takes while
	// it compiles, if they turn out to be constant.
	Operands []Operand
}

// Operand is a condition, a part of a Concat, or the key of a Dict.
type Operand struct {
	Expr  Expr
	IsKey bool
	Line  int
}

// Use is the mention of a filter or a test.
type Use struct {
	Name   string
	IsTest bool
	Line   int
}

// Body is a run of statements with variables of its own.
type Body struct {
	Scope      *Scope
	Statements []Statement
}

// Statement is text or a tag.
type Statement struct {
	Line int
	// Node is one of the types from Text to From.
	Node any
}

// These are the nodes of statements.
type (
	// Text is what stands between tags.
	Text string

	// Print is {{ Value }}.
	Print struct{ Value Expr }

	// If runs the first branch whose condition holds.
	If struct{ Branches []Branch }

	// For is a loop.
	For struct {
		Target Target
		Items  Expr
		// Filter may be nil. It runs in FilterScope.
		Filter      Expr
		FilterScope *Scope
		Recursive   bool
		Body        Body
		Else        Body
	}

	// Set is {% set Target = Value %}.
	Set struct {
		Target Target
		Value  Expr
	}

	// Capture passes the text of its body through filters. It is a set block
	// or, if Target is nil, a filter block.
	Capture struct {
		Target  *Target
		Filters []*Filter
		Body    Body
	}

	// With runs its body with more variables.
	With struct {
		Sets []Set
		Body Body
	}

	// Autoescape runs its body with escaping for HTML on or off.
	Autoescape struct {
		On   bool
		Body Body
	}

	// Macro defines a macro. Its Scope has varargs, kwargs and caller as
	// parameters only if the body reads them.
	Macro struct {
		Name   string
		Params []Param
		Body   Body

		TakesVarargs bool
		TakesKwargs  bool
		TakesCaller  bool
	}

	// CallBlock makes a call with its body as the argument caller.
	CallBlock struct {
		Call   *Call
		Caller *Macro
	}

	// Block is a part that a template which extends this one may replace.
	Block struct {
		Name string
		// Scoped lets the body see the variables around the tag.
		Scoped bool
		Body   Body
	}

	// Extends names the parent template.
	Extends struct{ File Expr }

	// Include writes the text of another template.
	Include struct {
		File          Expr
		IgnoreMissing bool
		WithContext   bool
	}

	// Import is {% import File as Name %}.
	Import struct {
		File        Expr
		Name        string
		WithContext bool
	}

	// From is {% from File import Names %}.
	From struct {
		File        Expr
		Names       []Alias
		WithContext bool
	}
)

// Branch is a part of an If. The Condition of its else is nil.
type Branch struct {
	Line       int
	Condition  Expr
	Statements []Statement
}

// Param is a parameter of a macro. Default may be nil.
type Param struct {
	Name    string
	Default Expr
}

// Alias is an imported name, and the variable that gets its value.
type Alias struct {
	Name string
	As   string
}

// Target is what is assigned to: a Name, the Attribute of the namespace of that
// name, or several Items.
type Target struct {
	Name      string
	Attribute string
	Items     []Target
}
