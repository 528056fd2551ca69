package syntax

// Start says what a variable holds when its scope begins.
type Start int

const (
	// Inherited variables start with the value that the name has outside the scope.
	Inherited Start = iota
	// Unset variables are assigned before the scope itself reads them. They
	// inherit from the scopes around them, but never from the template's context.
	Unset
	// Unsure variables are first met in an if tag that assigns them under if, elif
	// and else alike. Jinja treats some as Inherited and some as Unset.
	Unsure
	// Parameter variables get their value from the tag that opens the scope.
	Parameter
)

// Variable is a name that a scope reads or assigns.
type Variable struct {
	Name     string
	Start    Start
	Assigned bool
}

// Scope lists the variables that a body mentions outside the bodies nested in it.
type Scope struct {
	Variables []Variable

	index map[string]int
	outer *Scope
	// openIfs is the number of if tags around the statement that is being parsed.
	openIfs int
	// assignments lists the names that were assigned so far, in order.
	assignments []string
}

func newScope(outer *Scope) *Scope {
	return &Scope{index: map[string]int{}, outer: outer}
}

// Index returns the place of a name in Variables.
func (s *Scope) Index(name string) (int, bool) {
	i, found := s.index[name]

	return i, found
}

// mention returns the variable of a name. If it is new, it gets the given start.
func (s *Scope) mention(name string, start Start) *Variable {
	i, found := s.index[name]
	if !found {
		i = len(s.Variables)
		s.index[name] = i
		s.Variables = append(s.Variables, Variable{Name: name, Start: start})
	}

	return &s.Variables[i]
}

func (s *Scope) read(name string) {
	s.mention(name, Inherited)
}

func (s *Scope) assign(name string) {
	start := Unset
	if s.openIfs > 0 {
		start = Inherited
	}

	s.mention(name, start).Assigned = true
	s.assignments = append(s.assignments, name)
}

func (s *Scope) addParameter(name string) {
	*s.mention(name, Parameter) = Variable{Name: name, Start: Parameter, Assigned: true}
}

// doubt marks the variables from the index first on as Unsure, if each of the parts assigns them.
func (s *Scope) doubt(first int, parts ...[]string) {
	partsInRow := map[string]int{}
	for i, names := range parts {
		for _, name := range names {
			if partsInRow[name] == i {
				partsInRow[name]++
			}
		}
	}

	for i := first; i < len(s.Variables); i++ {
		if partsInRow[s.Variables[i].Name] == len(parts) {
			s.Variables[i].Start = Unsure
		}
	}
}

// knows reports whether the scope, or one around it, has mentioned a name so far.
func (s *Scope) knows(name string) bool {
	for ; s != nil; s = s.outer {
		if _, found := s.index[name]; found {
			return true
		}
	}

	return false
}

// mention is one appearance of a name in the source.
type mention struct {
	name   string
	isRead bool
}

// readsFirst reports whether a name is read before anything assigns it. Only
// then does Jinja provide one of its special names, such as loop.
func readsFirst(mentions []mention, name string) bool {
	for _, m := range mentions {
		if m.name == name {
			return m.isRead
		}
	}

	return false
}
