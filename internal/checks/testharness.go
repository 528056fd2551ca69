package checks

func init() {
	register(Rule{
		Name:    "test-harness",
		Alias:   "AM0005",
		Group:   Remote,
		Summary: "The testHarness image exists",
		check:   checkTestHarness,
	})
}

func checkTestHarness(c *checker) {
	const field = "testHarness"
	if c.skipIfInvalid(c.Addon.File, field) {
		return
	}

	ref, err := parseImage(c.metadata.TestHarness)
	if err != nil {
		// That is for image-reference to report.
		c.skipAfterError("testHarness is not an image reference")
		return
	}
	if c.network.Offline {
		c.skipNotAsked(c.Addon.Origin, field, offlineReason)
		return
	}

	answer := c.network.Registries.Lookup(c.ctx, ref)
	if answer.Err != nil {
		c.reportRegistryError(c.Addon.Origin, field, answer.Err)
	}
}
