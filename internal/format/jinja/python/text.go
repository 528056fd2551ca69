package python

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func init() {
	textMethods = map[string]Function{
		"upper":      caseMethod((*Meter).Upper),
		"lower":      caseMethod((*Meter).Lower),
		"capitalize": caseMethod((*Meter).capitalize),
		"title":      caseMethod((*Meter).title),
		"swapcase":   caseMethod((*Meter).swapCase),
		"casefold":   caseMethod((*Meter).fold),

		"isalnum":     allMethod(IsAlphanumeric, false),
		"isalpha":     allMethod(unicode.IsLetter, false),
		"isascii":     allMethod(func(r rune) bool { return r <= unicode.MaxASCII }, true),
		"isdecimal":   allMethod(unicode.IsDigit, false),
		"isdigit":     allMethod(isDigit, false),
		"isnumeric":   allMethod(isNumeric, false),
		"isprintable": allMethod(unicode.IsPrint, true),
		"isspace":     allMethod(IsSpace, false),
		"islower":     {Run: func(c *Call) Value { return hasOnlyCase(c, isLower) }},
		"isupper":     {Run: func(c *Call) Value { return hasOnlyCase(c, isUpper) }},
		"istitle":     {Run: isTitle},

		"strip":        stripMethod(strings.TrimFunc),
		"lstrip":       stripMethod(strings.TrimLeftFunc),
		"rstrip":       stripMethod(strings.TrimRightFunc),
		"removeprefix": removeMethod(strings.TrimPrefix),
		"removesuffix": removeMethod(strings.TrimSuffix),

		"center":     padMethod('^'),
		"ljust":      padMethod('<'),
		"rjust":      padMethod('>'),
		"zfill":      {Params: "width /", Run: zeroFill},
		"expandtabs": {Params: "tabsize?", Run: expandTabs},

		"count":      {Params: searchParams, Run: countText},
		"find":       findMethod(strings.Index, false),
		"rfind":      findMethod(strings.LastIndex, false),
		"index":      findMethod(strings.Index, true),
		"rindex":     findMethod(strings.LastIndex, true),
		"startswith": affixMethod(strings.HasPrefix),
		"endswith":   affixMethod(strings.HasSuffix),
		"replace":    {Params: "old new count? /", Run: replace},

		"split":      {Params: "sep? maxsplit?", Run: split},
		"rsplit":     {Params: "sep? maxsplit?", Run: splitFromRight},
		"splitlines": {Params: "keepends?", Run: splitLines},
		"partition":  {Params: "sep /", Run: partition},
		"rpartition": {Params: "sep /", Run: partitionFromRight},
		"join":       {Params: "items /", Run: joinTexts},

		"format":     {Params: "*", Run: formatMethod},
		"format_map": {Params: "mapping /", Run: formatMapMethod},
	}
}

// forMarkup adapts a method of strings to Markup, whose results stay Markup.
// Releases of Jinja differ in which arguments they escape, so none may need it.
func forMarkup(name string, method Function) Function {
	return Function{Params: method.Params, Run: func(c *Call) Value {
		if isListed("join format format_map removeprefix removesuffix casefold", name) {
			Unsupported("%s on the result of tojson, safe or escape; add ~ '' first", name)
		}

		escapesArguments := !isListed("count find rfind index rindex startswith endswith split rsplit", name)
		for _, arg := range c.Args.Positional {
			if text, isStr := arg.(Str); isStr && escapesArguments && strings.ContainsAny(string(text), `&<>"'`) {
				Unsupported("%s with %.40q on the result of tojson, safe or escape; add ~ '' first", name, text)
			}
		}

		result := method.Run(c)
		switch result := result.(type) {
		case Str:
			return Markup(result)
		case *List:
			for i, item := range result.items {
				result.items[i] = Markup(ToText(item))
			}
		}

		return result
	}}
}

// text returns the string whose method is called.
func (c *Call) text() string { return ToText(c.Self) }

func stripMethod(trim func(string, func(rune) bool) string) Function {
	return Function{Params: "chars? /", Run: func(c *Call) Value {
		if !c.Has("chars") {
			return Str(trim(c.text(), IsSpace))
		}

		isStripped := map[rune]bool{}
		for _, r := range c.Text("chars") {
			c.Step(1)
			isStripped[r] = true
		}

		return Str(trim(c.text(), func(r rune) bool { return isStripped[r] }))
	}}
}

func removeMethod(trim func(text, affix string) string) Function {
	return Function{Params: "affix /", Run: func(c *Call) Value { return Str(trim(c.text(), c.Text("affix"))) }}
}

func padMethod(align byte) Function {
	return Function{Params: "width fillchar? /", Run: func(c *Call) Value {
		fill := ToText(c.ArgOr("fillchar", Str(" ")))
		if utf8.RuneCountInString(fill) != 1 {
			Fail("the fill must be one character")
		}

		width := c.Int("width", 0)
		missing := width - Len(c.Self)

		before := 0
		switch align {
		case '>':
			before = missing
		case '^':
			// An odd character goes to the left if the width is odd too.
			before = (missing + width&1) / 2
		}

		out := c.NewBuilder()
		out.Repeat(fill, before)
		out.Write(c.text())
		out.Repeat(fill, missing-before)

		return out.Str()
	}}
}

func zeroFill(c *Call) Value {
	text := c.text()

	sign := ""
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		sign = text[:1]
	}

	out := c.NewBuilder()
	out.Write(sign)
	out.Repeat("0", c.Int("width", 0)-Len(c.Self))
	out.Write(text[len(sign):])

	return out.Str()
}

func expandTabs(c *Call) Value {
	size := c.Int("tabsize", 8)
	limitText(max(size, -size))

	out := c.NewBuilder()
	column := 0
	for _, r := range c.text() {
		switch {
		case r == '\t' && size > 0:
			out.Repeat(" ", size-column%size)
			column = 0
		case r == '\n' || r == '\r':
			out.Write(string(r))
			column = 0
		case r != '\t':
			out.Write(string(r))
			column++
		}
	}

	return out.Str()
}

func joinTexts(c *Call) Value {
	out := c.NewBuilder()

	separator := ""
	for item := range c.Each(c.Arg("items")) {
		out.Write(separator, ToText(item))
		separator = c.text()
	}

	return out.Str()
}
