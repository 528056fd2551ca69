package checks

func init() {
	register(Rule{
		Name:    "icon",
		Alias:   "AM0004",
		Summary: "icon is a whole PNG image in base64",
		check:   checkIcon,
	})
}

func checkIcon(c *checker) {
	if c.skipIfInvalid(c.Addon.File, "icon") {
		return
	}

	if fault := c.Addon.IconFault; fault != "" {
		c.report(c.Addon.Origin, "icon", "icon %s; paste the output of `base64 < icon.png`", fault)
	}
}
