package checks

func init() {
	register(Rule{Name: "test-harness", Alias: "AM0005", Group: Remote, judge: testHarness,
		Summary: "The testHarness image exists"})
}

func testHarness(a *audit) {
	const field = "testHarness"
	if !a.has(field) {
		return
	}
	switch image, err := parseImage(a.meta.TestHarness); {
	case err != nil:
		a.skip("testHarness is not an image reference")
	case a.network.Offline:
		a.notAsked(a.Addon.Origin, field, offlineReason)
	default:
		a.registryAnswer(a.Addon.Origin, field, a.network.Registries.Lookup(a.ctx, image).Err)
	}
}
