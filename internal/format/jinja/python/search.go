package python

import (
	"strings"
	"unicode/utf8"
)

// This file has the methods of strings that search or split.

const searchParams = "part start? end? /"

// searched returns the text between the arguments start and end, and the number
// of characters before it. If start is past end, nothing is found, not even "".
func searched(c *Call) (text string, offset int, exists bool) {
	length := Len(c.Self)
	start := bound(c.Arg("start"), length, 0, 0)
	end := bound(c.Arg("end"), length, length, 0)
	startsPastText := c.Has("start") && c.Int("start", 0) > length

	return Substring(c.text(), start, end), start, start <= end && !startsPastText
}

func countText(c *Call) Value {
	part := c.Text("part")

	text, _, exists := searched(c)
	if !exists {
		return NewInt(0)
	}

	return NewInt(strings.Count(text, part))
}

func findMethod(index func(text, part string) int, mustFind bool) Function {
	return Function{Params: searchParams, Run: func(c *Call) Value {
		text, offset, exists := searched(c)

		at := index(text, c.Text("part"))
		if exists && at >= 0 {
			return NewInt(offset + utf8.RuneCountInString(text[:at]))
		}
		if mustFind {
			Fail("%.40q is not in the string", c.Text("part"))
		}

		return NewInt(-1)
	}}
}

func affixMethod(has func(text, affix string) bool) Function {
	return Function{Params: searchParams, Run: func(c *Call) Value {
		text, _, exists := searched(c)

		choices := []Value{c.Arg("part")}
		if tuple, isList := c.Arg("part").(*List); isList && tuple.Kind == Tuple {
			choices = tuple.items
		}

		for _, choice := range choices {
			c.read(choice)
			if has(text, ToText(choice)) && exists {
				return Bool(true)
			}
		}

		return Bool(false)
	}}
}

func replace(c *Call) Value {
	rest := c.text()
	old := c.Text("old")
	replacement := c.Text("new")

	out := c.NewBuilder()
	for left := c.Int("count", -1); left != 0; left-- {
		before, after, found := strings.Cut(rest, old)
		if !found {
			break
		}
		out.Write(before, replacement)
		rest = after

		// The empty string is found once before each character, and once at the end.
		if old == "" {
			if rest == "" {
				break
			}
			_, size := utf8.DecodeRuneInString(rest)
			out.Write(rest[:size])
			rest = rest[size:]
		}
	}
	out.Write(rest)

	return out.Str()
}

func separator(c *Call) string {
	sep := c.Text("sep")
	if sep == "" {
		Fail("the separator is empty")
	}

	return sep
}

func cutLast(text, sep string) (last, rest string, found bool) {
	at := strings.LastIndex(text, sep)
	if at < 0 {
		return text, "", false
	}

	return text[at+len(sep):], text[:at], true
}

func cutFirstWord(text string) (word, rest string, found bool) {
	at := strings.IndexFunc(text, IsSpace)
	if at < 0 {
		return text, "", false
	}

	return text[:at], strings.TrimLeftFunc(text[at:], IsSpace), true
}

func cutLastWord(text string) (word, rest string, found bool) {
	rest = strings.TrimRightFunc(text, func(r rune) bool { return !IsSpace(r) })

	return text[len(rest):], strings.TrimRightFunc(rest, IsSpace), rest != ""
}

// cutRepeatedly lists the parts that cut takes off, up to maxsplit, and then what is left.
func cutRepeatedly(c *Call, rest string, cut func(string) (part, rest string, found bool)) *List {
	parts := c.NewList(Mutable)
	for left := c.Int("maxsplit", -1); left != 0; left-- {
		part, after, found := cut(rest)
		if !found {
			break
		}
		parts.Append(c.Meter, Str(part))
		rest = after
	}

	if rest != "" || c.Has("sep") {
		parts.Append(c.Meter, Str(rest))
	}

	return parts
}

func split(c *Call) Value {
	if !c.Has("sep") {
		return cutRepeatedly(c, strings.TrimLeftFunc(c.text(), IsSpace), cutFirstWord)
	}
	sep := separator(c)

	return cutRepeatedly(c, c.text(), func(text string) (string, string, bool) { return strings.Cut(text, sep) })
}

func splitFromRight(c *Call) Value {
	var parts *List
	if c.Has("sep") {
		sep := separator(c)
		parts = cutRepeatedly(c, c.text(), func(text string) (string, string, bool) { return cutLast(text, sep) })
	} else {
		parts = cutRepeatedly(c, strings.TrimRightFunc(c.text(), IsSpace), cutLastWord)
	}
	reverse(c, parts)

	return parts
}

func partition(c *Call) Value {
	before, after, found := strings.Cut(c.text(), separator(c))

	return threeParts(c, before, after, found)
}

func partitionFromRight(c *Call) Value {
	after, before, found := cutLast(c.text(), separator(c))

	return threeParts(c, before, after, found)
}

func threeParts(c *Call, before, after string, found bool) Value {
	if !found {
		return c.NewList(Tuple, Str(before), Str(""), Str(after))
	}

	return c.NewList(Tuple, Str(before), c.Arg("sep"), Str(after))
}

func isLineBreak(r rune) bool {
	return (r >= '\n' && r <= '\r') || (r >= 0x1c && r <= 0x1e) || r == 0x85 || r == 0x2028 || r == 0x2029
}

func splitLines(c *Call) Value {
	keepsEnds := c.Int("keepends", 0) != 0

	lines := c.NewList(Mutable)
	for rest := c.text(); rest != ""; {
		end := strings.IndexFunc(rest, isLineBreak)
		if end < 0 {
			end = len(rest)
		}

		_, size := utf8.DecodeRuneInString(rest[end:])
		if strings.HasPrefix(rest[end:], "\r\n") {
			size = 2
		}

		next := end + size
		if keepsEnds {
			end = next
		}
		lines.Append(c.Meter, Str(rest[:end]))
		rest = rest[next:]
	}

	return lines
}
