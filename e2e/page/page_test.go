//go:build e2e

package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/fleet/rollout"
)

// allCells counts 40 addons on 8 shards, and one that git no longer has.
const allCells = 321

const openPanel = ".panel"

// openPage shows the fleet's page. The test fails if the page ever requests anything,
// throws, or breaks its own policy.
func openPage(t *testing.T, b *browser, f *fleet, fragment string) {
	address := serve(t, f.status("-o", "html"))
	b.open(address + fragment)

	t.Cleanup(func() {
		b.focused() // a round trip, so that every event has arrived
		assert.Equal(t, []string{address}, b.requests())
		assert.Empty(t, b.complaints())
	})
}

func busyPage(t *testing.T) *browser {
	b := startBrowser(t)
	openPage(t, b, busyFleet(t), "")
	return b
}

func cellID(addon, shard string) string {
	return fmt.Sprintf("at.%s.%s.%s", environment, addon, shard)
}

func cell(addon, shard string) string {
	return fmt.Sprintf("[id=%q]", cellID(addon, shard))
}

func TestThePageShowsTotalsGridAndProblems(t *testing.T) {
	b := busyPage(t)
	b.screenshot("status")

	totals := b.text("#totals")
	assert.Contains(t, totals, "of 321 cells")
	assert.Contains(t, totals, "277 Healthy 4 Degraded 40 Unknown")

	assert.Len(t, b.texts(".cell"), allCells)
	assert.Equal(t, "1.1.0 Legacy", b.text(cell("alder-gateway", "hive-ap1")))
	assert.Equal(t, "1.8.4 Finalized Rolled back", b.text(cell("basalt-storage", "canary")))
	assert.Equal(t, "Not read", b.text(cell("basalt-storage", "hive-us4")))

	problems := b.text("aside")
	assert.Equal(t, 1, strings.Count(problems, "denied the request"), "three addons share that cause")
	assert.Contains(t, problems, "scoper remove zinc-retired --environment production --shard hive-ap1 --apply")
	assert.Contains(t, problems, "flint-scanner on every shard an Addon has no startingCSV")
}

func TestFilters(t *testing.T) {
	b := busyPage(t)

	b.click("#filter-text")
	b.write("AMBER eu")
	assert.Equal(t, []string{"amber-backup"}, b.texts(".grid tbody th"))
	assert.Equal(t, "2 of 321 cells", b.text("#filter-count"))

	b.write(" nonsense")
	assert.Equal(t, "No cell matches.", b.text("#no-match"))

	// A lagging cluster's name finds the addons that it lacks, and their problems.
	b.click("#filter-clear")
	b.click("#filter-text")
	b.write("us1/kestrel-01")
	assert.Equal(t, []string{"amber-backup", "delta-cache", "hazel-dns"}, b.texts(".grid tbody th"))
	assert.Contains(t, b.text("aside"), "Sync failed")
	assert.NotContains(t, b.text("aside"), "Rolled back")

	b.click("#filter-clear")
	b.press("/", "Tab")
	b.write("Upserted")
	assert.Equal(t, []string{"dune-serverless", "iris-notebooks"}, b.texts(".grid tbody th"))

	b.click("#filter-clear")
	b.press("/", "Tab", "Tab")
	b.write("Degraded")
	assert.Len(t, b.texts(".cell"), 4)
	b.screenshot("filtered")

	b.click("#filter-clear")
	b.click("#filter-problems")
	assert.Empty(t, b.texts(".cell.fine, .cell.busy"))
	assert.Equal(t, b.text("#totals a"), b.text("#filter-count"))

	b.click("#filter-clear")
	assert.Len(t, b.texts(".cell"), allCells)
}

func TestACellOpens(t *testing.T) {
	b := busyPage(t)
	require.Empty(t, b.texts(openPanel))

	b.click(cell("amber-backup", "hive-us1"))
	b.screenshot("cell")

	assert.Equal(t, "amber-backup hive-us1 · production", b.text(".panel h2"))
	lags := b.texts(".lags li")
	require.Len(t, lags, 3)
	assert.Regexp(t, "^1 failed .* is over its quota hive-us1/kestrel-01$", lags[0])
	assert.Regexp(t, "^14 pending .* it has generation 6, not 7 .* and 4 more$", lags[1])
	assert.Regexp(t, "^1 unreachable .* hibernating hive-us1/redwood-03$", lags[2])
	assert.Equal(t, []string{"4-verify", "3-adopt", "2-release", "1-upsert", "0-preflight", "deploy"},
		b.texts(".panel td:nth-child(2)"))

	b.click(".panel:target .close")
	assert.Empty(t, b.texts(openPanel))

	// A problem leads to its first cell.
	b.click(`aside a[href*="basalt-storage.canary"]`)
	assert.Contains(t, b.text(openPanel), "scoper run deploy/basalt-storage/production/canary --apply --confirm basalt-storage")

	// One click selects a command, on one line although it wraps.
	b.click(".panel:target pre")
	assert.Equal(t, "scoper run deploy/basalt-storage/production/canary --apply --confirm basalt-storage",
		strings.TrimSpace(eval[string](b, "getSelection().toString()")))
}

func TestALinkOpensACell(t *testing.T) {
	b := startBrowser(t)
	openPage(t, b, busyFleet(t), "#production.cedar-mesh.hive-eu1")

	assert.Contains(t, b.text(openPanel), "the soak ends in 12m")
}

func TestTheKeyboardIsEnough(t *testing.T) {
	b := busyPage(t)

	// The way to the grid passes the phase, the health, the checkbox and the button.
	b.press("/", "Tab", "Tab", "Tab", "Tab", "Tab")
	assert.Equal(t, cellID("alder-gateway", "canary"), b.focused())

	b.press("ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight", "ArrowRight", "Enter")
	assert.Contains(t, b.text(".panel h2"), "amber-backup hive-us1")
	assert.Equal(t, "production.amber-backup.hive-us1", b.focused())

	b.press("Escape")
	assert.Empty(t, b.texts(openPanel))
	assert.Equal(t, cellID("amber-backup", "hive-us1"), b.focused())

	b.press("Tab")
	assert.True(t, eval[bool](b, `document.activeElement.closest("aside") !== null`), "one Tab leaves the grid")

	// The arrows pass over what a filter hides.
	b.press("/")
	b.write("sync failed")
	b.press("Tab", "Tab", "Tab", "Tab", "Tab", "ArrowDown")
	assert.Equal(t, cellID("delta-cache", "hive-us1"), b.focused())
}

func TestThePageNeedsNoScript(t *testing.T) {
	b := startBrowser(t)
	b.call("Emulation.setScriptExecutionDisabled", params{"value": true})
	openPage(t, b, busyFleet(t), "")

	assert.Empty(t, b.texts("#filters"))
	assert.Len(t, b.texts(".cell"), allCells)
	assert.Contains(t, b.text("aside"), "Rolled back")

	b.click(cell("dune-serverless", "hive-eu1"))
	assert.Contains(t, b.text(openPanel), "scoper run migrate/dune-serverless/production/hive-eu1/2-release --apply")

	b.click(".panel:target .close")
	assert.Empty(t, b.texts(openPanel))
}

// lowestContrast gives the least ratio, as WCAG defines it, between any text that can
// be seen and its background.
const lowestContrast = `{
	const luminance = (colour) => {
		const [r, g, b] = colour.match(/[\d.]+/g).map(value => value / 255)
			.map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const background = (element) => {
		const colour = getComputedStyle(element).backgroundColor;
		return colour === "rgba(0, 0, 0, 0)" ? background(element.parentElement) : colour;
	};
	Math.min(...[...document.querySelectorAll("body *")]
		.filter(element => element.checkVisibility() && element.innerText)
		.map(element => luminance(getComputedStyle(element).color) / luminance(background(element)))
		.map(ratio => Math.max(ratio, 1 / ratio)))
}`

func TestLightAndDarkAreBothLegible(t *testing.T) {
	b := busyPage(t)
	b.click(cell("basalt-storage", "canary"))

	backgrounds := map[string]bool{}
	for _, scheme := range []string{"light", "dark"} {
		b.prefer(scheme)
		b.screenshot(scheme)

		assert.GreaterOrEqual(t, eval[float64](b, lowestContrast), 4.5, scheme)
		backgrounds[eval[string](b, "getComputedStyle(document.body).backgroundColor")] = true
	}
	assert.Len(t, backgrounds, 2)

	// No state is told by its colour alone.
	assert.Equal(t, 5, eval[int](b,
		`new Set([...document.querySelectorAll(".cell i")].map(sign => getComputedStyle(sign, "::before").content)).size`))
	assert.Empty(t, b.texts(".cell:not(.fine):not(:has(strong))"))
}

func TestThePageFitsTheWindow(t *testing.T) {
	b := busyPage(t)
	const overflow = `{ const element = document.querySelector(%q); element.scrollWidth - element.clientWidth }`

	for _, width := range []int{1920, 1560, 1280, 400} {
		b.resize(width, 900)
		b.screenshot(fmt.Sprint("width-", width))

		assert.Zero(t, eval[int](b, overflow, "html"), width)
		if width >= 1280 {
			assert.Zero(t, eval[int](b, overflow, ".grid"), "all eight shards show at %d", width)
		}
		assert.Zero(t, eval[int](b, `[...document.querySelectorAll(".cell")]
			.filter(cell => cell.scrollWidth > cell.clientWidth).length`), "cells overflow at %d", width)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = `"'></a></script><img src=/leak onerror=document.title='run'><script>document.title='run'</script>`

	f := newFleet(t, 3)
	canary := f.shard("canary")
	canary.clusters[0].name = hostile

	i := newInstall(hostile, rollout.Release{Commit: "<b>", Version: hostile, Pipeline: "javascript:document.title='run'"})
	i.failures[canary.clusters[0]] = hostile + "\u202e"
	i.soak(rollout.Release{Version: hostile}, hostile, hostile)
	i.stop(hostile, hostile, hostile)
	i.setCondition("Waiting", "Waiting", hostile)
	canary.installs = append(canary.installs, i)

	b := startBrowser(t)
	openPage(t, b, f, "")

	assert.Contains(t, b.texts(".grid tbody th"), hostile)
	b.click("#filter-text")
	b.write("<img")
	b.click(".cell:not(.unmatched)")
	b.screenshot("hostile")

	assert.Contains(t, b.text(".lags li"), hostile+`\u202e canary/`+hostile)
	assert.NotEqual(t, "run", eval[string](b, "document.title"))
	assert.Equal(t, 1, eval[int](b, `document.querySelectorAll("script, img").length`))
	assert.Zero(t, eval[int](b, `document.querySelectorAll('a:not([href^="#"], [href^="https://gitlab.example/"])').length`))
}

// The policy is the second line of defence, for markup that might get past the escaping.
func TestThePolicyRefusesAnyOtherScriptOrRequest(t *testing.T) {
	const injected = `<img src="/leak"><script>document.title = "run"</script></body>`

	html := newFleet(t, 1).status("-o", "html")
	b := startBrowser(t)
	b.open(serve(t, strings.Replace(html, "</body>", injected, 1)))

	assert.Equal(t, "Fleet status: 1 problem", eval[string](b, "document.title"))
	complaints := strings.Join(b.complaints(), "\n")
	assert.Contains(t, complaints, "script-src")
	assert.Contains(t, complaints, "img-src")
}
