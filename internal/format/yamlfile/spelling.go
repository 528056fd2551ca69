package yamlfile

// This file keeps how a file writes the values that decoding alters, such as 1.10, yes and null.

import "go.yaml.in/yaml/v3"

// Spelling returns how the file writes a field that did not decode to text, or only to empty
// text. It is "" if the file lacks the field. known is false if the file was not decoded.
func (o Origin) Spelling(field string) (text string, known bool) {
	text, _ = o.spellings.get(field)

	return text, o.spellings != nil
}

// noteSpelling records how a value is written. It only names a list or a mapping,
// which may hold secrets.
func (d *decoder) noteSpelling(n *yaml.Node, field string) {
	text := n.Value

	switch {
	case n.Kind != yaml.ScalarNode:
		text = "(" + describeNode(n) + ")"
	case n.Style&^yaml.TaggedStyle != 0:
		text = Quote(text)
	case text == "":
		text = "(empty)"
	}

	d.origin.spellings.set(field, text)
}

// noteSpellingsBelow does that for each scalar of free-form data that is not text.
func (d *decoder) noteSpellingsBelow(n *yaml.Node, field string) {
	switch n.Kind {
	case yaml.MappingNode:
		for key, value := range Pairs(n) {
			d.noteSpellingsBelow(value, Child(field, key.Value))
		}

	case yaml.SequenceNode:
		for i, item := range n.Content {
			d.noteSpellingsBelow(item, Item(field, i))
		}

	default:
		if text, _ := scalarValue(n).(string); text == "" {
			d.noteSpelling(n, field)
		}
	}
}
