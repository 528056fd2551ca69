package filters

import (
	"strings"

	"scoper/internal/format/jinja/python"
)

func init() {
	register(map[string]python.Function{
		"string":     {Run: asText},
		"upper":      methodFilter("upper"),
		"lower":      methodFilter("lower"),
		"capitalize": methodFilter("capitalize"),
		"title":      {Run: title},
		"center":     {Params: "width?", Run: center},
		"trim":       {Params: "chars?", Run: trim},
		"replace":    {Params: "old new count?", Run: replace},
		"format":     {Params: "*", Run: format},
		"indent":     {Params: "width? first? blank?", Run: indent},
		"truncate":   {Params: "length? killwords? end? leeway?", Run: truncate},
		"wordcount":  {Run: wordCount},
		"pprint":     {Run: prettyPrint},
	})
}

// asText turns the input into a string, unless it is Markup.
func asText(c *python.Call) python.Value { return python.TextLike(c.Self, c.String(c.Self)) }

func methodFilter(name string) python.Function {
	return python.Function{Run: func(c *python.Call) python.Value { return c.CallMethod(asText(c), name) }}
}

// title, unlike the method, starts a word only after white space, a hyphen or an opening bracket.
func title(c *python.Call) python.Value {
	endsWord := func(r rune) bool { return python.IsSpace(r) || strings.ContainsRune("-([{<", r) }

	out := c.NewBuilder()
	for rest := c.String(c.Self); rest != ""; {
		var gap, word string
		gap, rest = cutWhile(rest, endsWord)
		word, rest = cutWhile(rest, func(r rune) bool { return !endsWord(r) })

		first := python.Substring(word, 0, 1)
		out.Write(gap, c.Upper(first), c.Lower(word[len(first):]))
	}

	return out.Str()
}

// cutWhile splits a text before the first character that is not in a class.
func cutWhile(text string, isInClass func(rune) bool) (run, rest string) {
	rest = strings.TrimLeftFunc(text, isInClass)

	return text[:len(text)-len(rest)], rest
}

func center(c *python.Call) python.Value {
	return c.CallMethod(asText(c), "center", python.NewInt(c.Int("width", 80)))
}

func trim(c *python.Call) python.Value { return c.CallMethod(asText(c), "strip", c.Arg("chars")) }

func replace(c *python.Call) python.Value {
	plain := func(v python.Value) python.Value { return python.Str(c.String(v)) }

	args := []python.Value{plain(c.Arg("old")), plain(c.Arg("new"))}
	if c.Has("count") {
		args = append(args, c.Arg("count"))
	}

	return c.CallMethod(plain(c.Self), "replace", args...)
}

func format(c *python.Call) python.Value {
	if len(c.Args.Keywords) == 0 {
		return c.Binary("%", asText(c), c.NewList(python.Tuple, c.Args.Positional...))
	}

	if len(c.Args.Positional) > 0 {
		python.Fail("format takes arguments with names or without, but not both")
	}
	for _, arg := range c.Args.Keywords {
		if arg.Name == "value" {
			python.Fail("format cannot take an argument named value")
		}
	}

	return c.Binary("%", asText(c), c.DictOf(c.Args))
}

func indent(c *python.Call) python.Value {
	margin := c.ArgOr("width", python.NewInt(4))
	if _, isStr := margin.(python.Str); !isStr {
		margin = c.Binary("*", python.Str(" "), python.NewInt(python.ToInt(margin)))
	}

	indentsFirst := c.Flag("first")
	indentsBlank := c.Flag("blank")
	lines := c.CallMethod(python.Str(python.ToText(c.Self)+"\n"), "splitlines")

	out := c.NewBuilder()
	isFirst := true
	for line := range c.Each(lines) {
		isIndented := indentsFirst
		if !isFirst {
			out.Write("\n")
			isIndented = indentsBlank || python.Truth(line)
		}

		if isIndented {
			out.Write(python.ToText(margin))
		}
		out.Write(python.ToText(line))
		isFirst = false
	}

	return python.TextLike(c.Self, out.String())
}

func truncate(c *python.Call) python.Value {
	text := python.ToText(c.Self)
	length := c.Int("length", 255)
	end := c.ArgOr("end", python.Str("..."))

	leeway := 5
	if c.Has("leeway") {
		leeway = c.Int("leeway", 0)
	}

	room := length - python.Len(end)
	if room < 0 || leeway < 0 {
		python.Fail("truncate needs a length that holds the end, and a leeway from 0")
	}
	if python.Len(c.Self) <= length+leeway {
		return c.Self
	}

	text = python.Substring(text, 0, room)
	if space := strings.LastIndexByte(text, ' '); !c.Flag("killwords") && space >= 0 {
		text = text[:space]
	}

	return c.Binary("+", python.TextLike(c.Self, text), end)
}

// isWordCharacter is \w in Python's regular expressions.
func isWordCharacter(r rune) bool { return r == '_' || python.IsAlphanumeric(r) }

func wordCount(c *python.Call) python.Value {
	count := 0
	for range strings.FieldsFuncSeq(c.String(c.Self), func(r rune) bool { return !isWordCharacter(r) }) {
		count++
	}

	return python.NewInt(count)
}

// prettyPrint supports the values that Python neither sorts nor breaks into lines.
func prettyPrint(c *python.Call) python.Value {
	const lineWidth = 80

	text := python.Str(c.Repr(c.Self))
	_, isStr := c.Self.(python.Str)

	mayHoldDict := !isStr && text != "{}" && strings.Contains(string(text), "{")
	if mayHoldDict || python.Len(text) > lineWidth {
		python.Unsupported("pprint of a dict or a long value; use tojson")
	}

	return text
}
