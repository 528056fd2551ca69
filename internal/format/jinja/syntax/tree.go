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

// Expr is one of the types from Literal to Filter.
type Expr any

// These are the nodes of expressions.
type (
	// Literal holds nil, a bool, a *big.Int, a float64 or a string.
	Literal struct{ Value any }

	// Name reads a variable.
	Name string

	// List is [a, b] or (a, b).
	List struct {
		Items   []Expr
		IsTuple bool
	}

	// Dict is {key: value}.
	Dict struct{ Keys, Values []Expr }

	// Unary is -, + or not.
	Unary struct {
		Operator string
		Operand  Expr
	}

	// Binary is arithmetic, `and` or `or`.
	Binary struct {
		Operator    string
		Left, Right Expr
	}

	// Concat is a ~ b ~ c.
	Concat struct{ Parts []Expr }

	// Compare is a chain such as a < b <= c. It has one operand more than operators.
	Compare struct {
		Operands  []Expr
		Operators []string
	}

	// Conditional is `Then if Condition else Else`. Else may be nil.
	Conditional struct{ Then, Condition, Else Expr }

	// Attribute is Of.Name.
	Attribute struct {
		Of   Expr
		Name string
	}

	// Item is Of[Key].
	Item struct{ Of, Key Expr }

	// Slice is Of[Start:Stop:Step]. A part that is left out is the Literal none.
	Slice struct{ Of, Start, Stop, Step Expr }

	// Call is Function(Args).
	Call struct {
		Function Expr
		Args     Args
	}

	// Filter is `Input | Name(Args)` or `Input is Name(Args)`. Input is nil in a Capture.
	Filter struct {
		Input  Expr
		Name   string
		Args   Args
		IsTest bool
	}
)

// Args are the arguments of a call. Star and DoubleStar may be nil.
type Args struct {
	Positional []Expr
	Keywords   []Keyword
	Star       Expr
	DoubleStar Expr
}

// Keyword is an argument that is given by name.
type Keyword struct {
	Name  string
	Value Expr
}
