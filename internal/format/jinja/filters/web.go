package filters

import (
	"html"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"scoper/internal/format/jinja/python"
)

func init() {
	escape := python.Function{Run: func(c *python.Call) python.Value { return c.Escape(c.Self) }}

	register(map[string]python.Function{
		"escape":      escape,
		"e":           escape,
		"forceescape": {Run: func(c *python.Call) python.Value { return c.Escape(python.Str(c.String(c.Self))) }},
		"safe":        {Run: func(c *python.Call) python.Value { return python.Markup(c.String(c.Self)) }},
		"striptags":   {Run: stripTags},
		"urlencode":   {Run: urlEncode},
		"urlize":      {Params: "trim_url_limit? nofollow? target? rel?", Run: urlize},
		"xmlattr":     {Params: "autospace?", Run: xmlAttributes},
	})
}

// The patterns are compiled on first use, to keep start-up short.
var (
	// commonEntity matches the references that Go and Python are known to read alike.
	commonEntity = lazyPattern(`^&([A-Za-z]{2,8}[1-4]{0,2};|#(3[2-9]|[4-9]\d|1[01]\d|12[0-6]|1[6-9]\d|[2-9]\d\d|[1-9]\d{3});)`)
	mayBeEntity  = lazyPattern(`^&(#|\w+;)`)
	// plainLink matches the web addresses that Jinja is known to link.
	plainLink = lazyPattern(`^(https?://|www\.)([A-Za-z0-9-]{1,63}\.)*[A-Za-z]{2,63}(:\d{1,5})?([/?#][\w./?#=%+~-]*)?$`)
	// bareDomain matches the names that Jinja links without a scheme.
	bareDomain = lazyPattern(`^([a-z0-9-]{2,63}\.)+(com|net|org|edu|gov|info)$`)
	plainEmail = lazyPattern(`^\w[\w.+-]*@\w[\w.-]*\.\w+$`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// without removes each part of a text that lies between an opening and the next closing.
func without(m *python.Meter, text, opening, closing string) string {
	out := m.NewBuilder()
	for {
		before, inside, _ := strings.Cut(text, opening)
		_, after, isClosed := strings.Cut(inside, closing)
		if !isClosed {
			out.Write(text)

			return out.String()
		}

		out.Write(before)
		text = after
	}
}

func stripTags(c *python.Call) python.Value {
	const maxEntityLength = 34

	text := without(c.Meter, c.String(c.Self), "<!--", "-->")
	text = without(c.Meter, text, "<", ">")
	text = python.ToText(c.CallMethod(python.Str(" "), "join", c.CallMethod(python.Str(text), "split")))

	out := c.NewBuilder()
	for {
		before, after, found := strings.Cut(text, "&")
		out.Write(before)
		if !found {
			return out.Str()
		}

		c.Step(maxEntityLength)
		start := "&" + after[:min(len(after), maxEntityLength)]
		entity := commonEntity().FindString(start)
		character := html.UnescapeString(entity)

		switch {
		case python.Len(python.Str(character)) == 1:
			out.Write(character)
			text = after[len(entity)-1:]
		case !mayBeEntity().MatchString(start) && html.UnescapeString(start) == start:
			out.Write("&")
			text = after
		default:
			python.Unsupported("striptags on %q", start)
		}
	}
}

func urlEncode(c *python.Call) python.Value {
	out := c.NewBuilder()
	quote := func(v python.Value, space, slash string) {
		out.WriteEscaped(c.String(v), func(r rune) string {
			switch r {
			case ' ':
				return space
			case '/':
				return slash
			default:
				return url.QueryEscape(string(r))
			}
		})
	}

	pairs := c.Self
	switch input := c.Self.(type) {
	case *python.Dict:
		pairs = input.Items()
	case *python.List, python.View, *python.Generator:
	default:
		quote(input, "%20", "/")

		return out.Str()
	}

	for item := range c.Each(pairs) {
		pair := c.Unpack(item, 2)

		if out.Len() > 0 {
			out.Write("&")
		}
		quote(pair[0], "+", "%2F")
		out.Write("=")
		quote(pair[1], "+", "%2F")
	}

	return out.Str()
}

func xmlAttributes(c *python.Call) python.Value {
	startsWithSpace := python.Truth(c.ArgOr("autospace", python.Bool(true)))

	out := c.NewBuilder()
	for key, value := range inputDict(c).All(c.Meter) {
		if value == (python.None{}) || python.IsUndefined(value) {
			continue
		}
		if strings.ContainsAny(python.ToText(key), " \t\n\v\f\r/>=") {
			python.Fail("%.40q cannot name an attribute", python.ToText(key))
		}

		if startsWithSpace || out.Len() > 0 {
			out.Write(" ")
		}
		out.Write(string(c.Escape(key)), `="`, string(c.Escape(value)), `"`)
	}

	return out.Str()
}

// urlize links plain addresses, and refuses any other word that Jinja might take for one.
func urlize(c *python.Call) python.Value {
	attributes := linkAttributes(c)

	out := c.NewBuilder()
	for rest := string(c.Escape(c.Self)); rest != ""; {
		var space, word string
		space, rest = cutWhile(rest, python.IsSpace)
		word, rest = cutWhile(rest, func(r rune) bool { return !python.IsSpace(r) })
		c.Step(4 * len(word))

		address := strings.TrimRight(word, ".,")
		out.Write(space)

		switch {
		case !strings.ContainsAny(address, ".@") && !strings.Contains(address, "://"):
			out.Write(address)
		case plainLink().MatchString(address) && strings.Contains(address, ".") && strings.HasPrefix(address, "http"):
			out.Write(`<a href="`, address, `"`, attributes, `>`, linkText(c, address), `</a>`)
		case plainLink().MatchString(address) && strings.HasPrefix(address, "www."),
			bareDomain().MatchString(address):
			out.Write(`<a href="https://`, address, `"`, attributes, `>`, linkText(c, address), `</a>`)
		case plainEmail().MatchString(address) && !strings.HasPrefix(address, "www."):
			out.Write(`<a href="mailto:`, address, `">`, address, `</a>`)
		default:
			python.Unsupported("urlize on %.40q", word)
		}
		out.Write(word[len(address):])
	}

	return out.Str()
}

func linkAttributes(c *python.Call) string {
	if c.Has("rel") {
		python.Unsupported("urlize with rel")
	}

	attributes := ` rel="noopener"`
	if c.Flag("nofollow") {
		attributes = ` rel="nofollow noopener"`
	}
	if c.Flag("target") {
		attributes += ` target="` + string(c.Escape(c.Arg("target"))) + `"`
	}

	return attributes
}

func linkText(c *python.Call, address string) string {
	if !c.Has("trim_url_limit") || len(address) <= c.Int("trim_url_limit", 0) {
		return address
	}

	return python.ToText(c.Slice(python.Str(address), python.None{}, c.Arg("trim_url_limit"), python.None{})) + "..."
}
