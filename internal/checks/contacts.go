package checks

import (
	"net/mail"
	"slices"
	"strings"

	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{Name: "contacts", Policy: []string{"contactDomains"}, judge: contacts,
		applies: func(p config.AddonPolicy) bool { return len(p.ContactDomains) > 0 },
		Summary: "addonOwner and addonNotifications give names with addresses in the site's domains"})
}

func contacts(a *audit) {
	domains := a.Policy.ContactDomains
	stranger := func(contact *mail.Address) bool {
		domain := contact.Address[strings.LastIndex(contact.Address, "@")+1:]
		return contact.Name == "" || !slices.ContainsFunc(domains, func(known string) bool { return strings.EqualFold(known, domain) })
	}
	require := func(field, text string) {
		if list, err := mail.ParseAddressList(text); a.has(field) && (err != nil || slices.ContainsFunc(list, stranger)) {
			a.fault(a.Addon.Origin, field, "%s is %s; write Name <user@%s>, with commas between several", field, yamlfile.Quote(text), strings.Join(domains, "> or <user@"))
		}
	}
	require("addonOwner", a.meta.AddonOwner)
	for i, text := range a.meta.AddonNotifications {
		require(yamlfile.Item("addonNotifications", i), text)
	}
}
