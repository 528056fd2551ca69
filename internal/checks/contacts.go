package checks

import (
	"net/mail"
	"strings"

	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:      "contacts",
		Summary:   "addonOwner and addonNotifications give names with addresses in the site's domains",
		Policy:    []string{"contactDomains"},
		check:     checkContacts,
		enabledBy: func(policy config.AddonPolicy) bool { return len(policy.ContactDomains) > 0 },
	})
}

func checkContacts(c *checker) {
	checkContactList(c, "addonOwner", c.metadata.AddonOwner)
	for i, text := range c.metadata.AddonNotifications {
		checkContactList(c, yamlfile.Item("addonNotifications", i), text)
	}
}

// checkContactList checks one field of addon.yaml, which may hold several contacts.
func checkContactList(c *checker, field, text string) {
	if c.skipIfInvalid(c.Addon.File, field) {
		return
	}

	domains := c.Policy.ContactDomains
	if !isContactList(text, domains) {
		// With two domains, this reads "Name <user@a> or <user@b>".
		c.report(c.Addon.Origin, field, "%s is %s; write Name <user@%s>, with commas between several",
			field, yamlfile.Quote(text), strings.Join(domains, "> or <user@"))
	}
}

// isContactList reports whether text is a list of mail addresses, each with a
// name and in one of the domains.
func isContactList(text string, domains []string) bool {
	contacts, err := mail.ParseAddressList(text)
	if err != nil {
		return false
	}

	for _, contact := range contacts {
		if contact.Name == "" || !isInDomains(contact.Address, domains) {
			return false
		}
	}
	return true
}

func isInDomains(address string, domains []string) bool {
	addressDomain := address[strings.LastIndex(address, "@")+1:]
	for _, domain := range domains {
		if strings.EqualFold(domain, addressDomain) {
			return true
		}
	}
	return false
}
