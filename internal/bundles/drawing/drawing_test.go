package drawing_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles/drawing"
)

type entry = declcfg.ChannelEntry

// chain returns the bundles a.v1.0.0 to a.v1.<count-1>.0, each of which replaces the one before.
func chain(count int) []entry {
	entries := []entry{{Name: "a.v1.0.0"}}
	for i := 1; i < count; i++ {
		entries = append(entries, entry{Name: fmt.Sprintf("a.v1.%d.0", i), Replaces: entries[i-1].Name})
	}

	return entries
}

func with(entries []entry, more ...entry) []entry { return slices.Concat(entries, more) }

func channel(name string, entries []entry) declcfg.Channel {
	return declcfg.Channel{Package: "a", Name: name, Entries: entries}
}

func catalog(channels ...declcfg.Channel) declcfg.DeclarativeConfig {
	return declcfg.DeclarativeConfig{
		Packages: []declcfg.Package{{Name: "a", DefaultChannel: "stable"}},
		Channels: channels,
	}
}

// draw returns the picture of a change to one channel.
func draw(t *testing.T, before, after []entry) string {
	t.Helper()

	pictures := drawing.Changes(catalog(channel("stable", before)), catalog(channel("stable", after)))
	require.Len(t, pictures, 1)

	return pictures[0].Mermaid
}

var (
	nodeLine = regexp.MustCompile(`(?m)^ (\w+)[\[(/]+"([^"]*)"[\])/]+$`)
	edgeLine = regexp.MustCompile(`(?m)^ (\w+) \S+\|"([^"]*)"\| (\w+)$`)
	unescape = strings.NewReplacer("<br>", "; ", "#60;", "<", "#61;", "=", "#62;", ">")
)

// read returns what a flowchart says: each label, and each edge as a sentence.
func read(mermaid string) []string {
	var said []string
	names := map[string]string{}

	for _, match := range nodeLine.FindAllStringSubmatch(mermaid, -1) {
		label := unescape.Replace(match[2])
		names[match[1]], _, _ = strings.Cut(label, "; ")
		said = append(said, label)
	}
	for _, match := range edgeLine.FindAllStringSubmatch(mermaid, -1) {
		said = append(said, names[match[1]]+" "+match[2]+" "+names[match[3]])
	}

	return said
}

func TestAReleaseInALongChannelIsASmallPicture(t *testing.T) {
	release := entry{Name: "a.v2.0.0", Replaces: "a.v1.199.0", Skips: []string{"a.v1.199.1"}, SkipRange: ">=1.100.0 <2.0.0"}

	assert.Equal(t, `flowchart LR
 n0(["v2.0.0<br>new, head"])
 n1["v1.199.0<br>was head"]
 n2[/"#62;#61;1.100.0 #60;2.0.0<br>covers 100 bundles"/]
 n3["v1.199.1<br>not in the channel"]
 n4["v1.198.0"]
 n0 ==>|"replaces (new)"| n1
 n0 ==>|"skipRange (new)"| n2
 n0 ==>|"skips (new)"| n3
 n1 -->|"replaces"| n4
 rest[["198 more bundles"]]
 n4 --- rest
 classDef new stroke:#2da160,stroke-width:3px
 class n0 new
 linkStyle 0,1,2 stroke:#2da160,stroke-width:3px
`, draw(t, chain(200), with(chain(200), release)))
}

func TestWhatAPictureSays(t *testing.T) {
	bypassed := with(chain(4), entry{Name: "a.v1.5.0", Replaces: "a.v1.3.0"})

	tests := map[string]struct {
		before []entry
		after  []entry
		want   []string
	}{
		"a bundle is taken out of the middle": {
			before: chain(6),
			after:  bypassed,
			want: []string{
				"v1.5.0; head", "v1.4.0; removed", "v1.3.0", "v1.2.0", "2 more bundles",
				"v1.5.0 replaces (removed) v1.4.0", "v1.5.0 replaces (new) v1.3.0",
				"v1.4.0 replaces (removed) v1.3.0", "v1.3.0 replaces v1.2.0",
			},
		},
		"the oldest is pruned, and still named": {
			before: chain(2),
			after:  chain(2)[1:],
			want:   []string{"v1.1.0; head", "v1.0.0; removed", "v1.1.0 replaces v1.0.0"},
		},
		"a release forgets replaces": {
			before: chain(1),
			after:  with(chain(1), entry{Name: "a.v1.1.0"}),
			want:   []string{"v1.1.0; new, one of 2 heads", "v1.0.0; one of 2 heads"},
		},
		"a cycle": {
			before: chain(2),
			after:  with(chain(2)[1:], entry{Name: "a.v1.0.0", Replaces: "a.v1.1.0"}),
			want: []string{
				"v1.0.0", "v1.1.0; was head", "a cycle leaves no head",
				"v1.0.0 replaces (new) v1.1.0", "v1.1.0 replaces v1.0.0",
			},
		},
		"only a range leads up from the release before": {
			before: chain(1),
			after:  []entry{{Name: "a.v1.1.0", SkipRange: "<1.1.0"}},
			want: []string{
				"v1.1.0; new, head", "v1.0.0; removed, was head", "<1.1.0; covers 1 bundle",
				"v1.1.0 skipRange (new) <1.1.0", "v1.1.0 skipRange (new) v1.0.0",
			},
		},
		"a range does not parse": {
			before: chain(1),
			after:  []entry{{Name: "a.v1.0.0", SkipRange: "soon"}},
			want:   []string{"v1.0.0; head", "soon; covers 0 bundles", "v1.0.0 skipRange (new) soon"},
		},
		"a name lacks its package": {
			before: chain(1),
			after:  []entry{{Name: "a.v1.0.0", Replaces: "v0.9.0"}},
			want:   []string{"a.v1.0.0; head", "v0.9.0; not in the channel", "a.v1.0.0 replaces (new) v0.9.0"},
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			picture := draw(t, test.before, test.after)
			assert.ElementsMatch(t, test.want, read(picture))

			slices.Reverse(test.after)
			assert.Equal(t, picture, draw(t, test.before, test.after), "the order of entries must not matter")
		})
	}
}

func TestChangesBeyondThePictureAreCounted(t *testing.T) {
	assert.Contains(t, read(draw(t, nil, chain(200))), "191 more bundles; 191 more new edges")
	assert.Contains(t, read(draw(t, chain(200), nil)), "191 more bundles; 191 more removed edges")

	skipsAll := entry{Name: "a.v2.0.0"}
	for _, e := range chain(50) {
		skipsAll.Skips = append(skipsAll.Skips, e.Name)
	}

	said := read(draw(t, chain(50), with(chain(50), skipsAll)))
	assert.Contains(t, said, "v2.0.0 skips (new) v1.49.0")
	assert.Contains(t, said, "46 more bundles; 47 more new edges")
}

func TestChannelsWithTheSameChangeShareAPicture(t *testing.T) {
	before := catalog(channel("stable", chain(9)), channel("fast", chain(9)[4:]), channel("old", chain(2)), channel("gone", chain(3)))
	after := catalog(channel("stable", chain(10)), channel("fast", chain(10)[4:]), channel("old", chain(2)))

	pictures := drawing.Changes(before, after)

	require.Len(t, pictures, 2)
	assert.Equal(t, "Channels `fast` and `stable` (default) of `a`", pictures[0].Caption)
	assert.Contains(t, read(pictures[0].Mermaid), "3 to 7 more bundles")
	assert.Equal(t, "Channel `gone` (removed) of `a`", pictures[1].Caption)

	assert.Empty(t, drawing.Changes(after, after))
	assert.Empty(t, drawing.Changes(declcfg.DeclarativeConfig{}, declcfg.DeclarativeConfig{}))
}

func TestADeclaredVersionWinsOverTheName(t *testing.T) {
	before := catalog(channel("stable", []entry{{Name: "a.v9.0.0"}}))
	before.Bundles = []declcfg.Bundle{{
		Package:    "a",
		Name:       "a.v9.0.0",
		Properties: []property.Property{property.MustBuildPackage("a", "1.0.0")},
	}}
	after := catalog(channel("stable", []entry{{Name: "a.v2.0.0", SkipRange: "<2.0.0"}}))

	assert.Contains(t, read(drawing.Changes(before, after)[0].Mermaid), "v2.0.0 skipRange (new) v9.0.0")
}

func TestNamesStayInTheirLabels(t *testing.T) {
	names := []string{"", " ", `x"] --> y["`, "```\n/close", "<b>@all</b> & #1;", "%%{init: {}}%%", "direction TB", strings.Repeat("💥", 999)}
	safeLabel := regexp.MustCompile(`^([\pL\d ./(),-]|#\d+;|<br>)+$`)

	for _, name := range names {
		var entries []entry
		for i := range 20 {
			entries = append(entries, entry{Name: name, Replaces: fmt.Sprint(i, name), Skips: []string{name}, SkipRange: name})
		}

		picture := draw(t, chain(1), entries)

		assert.LessOrEqual(t, len(picture), 2000)
		assert.NotContains(t, picture, "direction TB")
		assert.NotContains(t, picture, "`")

		labels := regexp.MustCompile(`"([^"]*)"`).FindAllStringSubmatch(picture, -1)
		assert.Len(t, labels, len(read(picture)), "each label is that of a node or an edge")
		for _, label := range labels {
			assert.Regexp(t, safeLabel, label[1])
		}
	}
}
