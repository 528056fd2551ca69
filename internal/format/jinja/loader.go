package jinja

import (
	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// prepare returns a file as gonja is to read it. Its parser recurses without
// bound, so what could overflow the stack is refused here.
func (r *run) prepare(name string) string {
	if text, done := r.prepared[name]; done {
		return text
	}
	text := r.texts[name]
	if len(text) > MaxSize {
		r.at = place{name, 1}
		r.refuse("a template is larger than the limit of %d MiB", MaxSize>>20)
	}
	var all []*tokens.Token
	tags, tagStart := 0, 0
	for stream := tokens.LexAll(text, config.New()); !stream.End(); {
		t := stream.Next()
		if t.Type == tokens.BlockBegin || t.Type == tokens.VariableBegin || t.Type == tokens.CommentBegin {
			tags, tagStart = tags+1, len(all)
		}
		if all = append(all, t); tags > MaxTags || len(all)-tagStart > MaxTagLength {
			r.at = place{name, t.Line}
			r.refuse("the template passes the limit of %d tags, or of %d words and signs in one", MaxTags, MaxTagLength)
		}
	}
	r.prepared[name] = rewrite(text, all)
	return r.prepared[name]
}
