package inspect

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// kubernetesJSON returns the bytes that json.Marshal gives for kubernetesValue(node),
// or the same error. It builds no maps on the way, which BenchmarkKubernetesJSON shows
// to be most of the cost. sizeHint is about how many bytes the result has.
func kubernetesJSON(node *yaml.Node, sizeHint int) ([]byte, error) {
	w := jsonWriter{data: make([]byte, 0, sizeHint)}
	w.write(node)
	return w.data, w.err
}

// jsonWriter writes the brackets, and the text that needs no escapes. It leaves every
// other scalar to encoding/json.
type jsonWriter struct {
	data []byte
	// err is about the first value that JSON cannot hold.
	err error
}

// member is a key of an object, and its value.
type member struct {
	key   string
	value *yaml.Node
}

func (w *jsonWriter) write(node *yaml.Node) {
	switch {
	case node.Kind == yaml.MappingNode:
		w.writeObject(node)
	case node.Kind == yaml.SequenceNode:
		w.writeList(node)
	case isText(node):
		w.writeText(node.Value)
	default:
		w.marshal(kubernetesScalar(node))
	}
}

func (w *jsonWriter) writeObject(mapping *yaml.Node) {
	// A fixed capacity keeps the members of most objects off the heap.
	members := make([]member, 0, 8)
	for key, value := range yamlfile.Pairs(mapping) {
		members = append(members, member{key: kubernetesKey(key), value: value})
	}
	slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })

	w.data = append(w.data, '{')
	for i, m := range members {
		// Keys that YAML tells apart, such as y and true, may be one to Kubernetes. The last wins.
		isLast := i == len(members)-1
		if !isLast && members[i+1].key == m.key {
			continue
		}

		w.writeText(m.key)
		w.data = append(w.data, ':')
		w.write(m.value)
		if !isLast {
			w.data = append(w.data, ',')
		}
	}
	w.data = append(w.data, '}')
}

func (w *jsonWriter) writeList(list *yaml.Node) {
	w.data = append(w.data, '[')
	for i, item := range list.Content {
		if i > 0 {
			w.data = append(w.data, ',')
		}
		w.write(item)
	}
	w.data = append(w.data, ']')
}

func (w *jsonWriter) writeText(text string) {
	for i := range len(text) {
		if !isVerbatim[text[i]] {
			w.marshal(text)
			return
		}
	}

	w.data = append(w.data, '"')
	w.data = append(w.data, text...)
	w.data = append(w.data, '"')
}

func (w *jsonWriter) marshal(scalar any) {
	data, err := json.Marshal(scalar)
	w.data = append(w.data, data...)
	if w.err == nil {
		w.err = err
	}
}

// isVerbatim marks the bytes that encoding/json never escapes in a string.
var isVerbatim = func() [256]bool {
	var table [256]bool
	for c := ' '; c <= '~'; c++ {
		table[c] = !strings.ContainsRune(`"\<>&`, c)
	}
	return table
}()
