package syntax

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
