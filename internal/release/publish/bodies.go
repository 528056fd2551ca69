package publish

import (
	"cmp"
	"encoding/json"
	"strconv"

	"scoper/internal/addon"
	"scoper/internal/client/ocm"
	"scoper/internal/config"
)

// Bodies is an addon as one of OCM's services takes it.
type Bodies struct {
	Addon ocm.Addon `json:"addon"`
	// Version is nil for an addon without an imageset.
	Version *ocm.Version `json:"version,omitempty"`
}

// Parameters returns those that customers get: the version's, if there is one.
func (b Bodies) Parameters() []ocm.Parameter {
	if b.Version != nil {
		return b.Version.Parameters.Items
	}

	return b.Addon.Parameters.Items
}

// MetadataKeys and ImagesetKeys are the keys of those files that can change the Bodies.
var (
	MetadataKeys = append([]string{
		"id", "name", "description", "link", "icon", "label", "enabled", "hasExternalResources", "managedService",
		"ocmQuotaName", "ocmQuotaCost", "operatorName", "installMode", "targetNamespace", "namespaces",
		"namespaceLabels", "namespaceAnnotations", "commonLabels", "commonAnnotations", "credentialsRequests",
		"defaultChannel", "addonImageSetVersion", "metricsFederation", "monitoring", "monitoringStack", "secrets",
	}, overridableKeys...)

	ImagesetKeys = append([]string{"name", "indexImage", "packageImage"}, overridableKeys...)

	overridableKeys = []string{
		"addOnParameters", "addOnRequirements", "subOperators", "config", "subscriptionConfig",
		"pullSecretName", "additionalCatalogSources",
	}
)

var installModes = map[string]string{"OwnNamespace": "own_namespace", "AllNamespaces": "all_namespaces"}

// BodiesOf returns what a service gets for an addon.
func BodiesOf(a *addon.Addon, service config.OCMService) Bodies {
	m := a.Metadata
	m.Icon = a.Icon()
	own := ownOverrides(m)

	bodies := Bodies{Addon: addonBody(m, own)}
	if a.Release == nil {
		bodies.Addon.Parameters = new(numbered(parametersOf(own.Parameters)))
		bodies.Addon.Requirements = convert(own.Requirements, requirementOf)
		bodies.Addon.SubOperators = convert(own.SubOperators, subOperatorOf)
	} else {
		bodies.Version = new(versionBody(m, a.Release, overridden(own, withoutDeprecated(a.Release.Overrides))))
	}

	if service == config.AddonsService {
		// It has always been sent addon.yaml's parameters, in the order that they give.
		bodies.Addon.Parameters = new(parametersOf(own.Parameters))

		if bodies.Version != nil {
			bodies.Version.MetricsFederation = federationOf(cmp.Or(m.MetricsFederation, m.Monitoring))
			bodies.Version.MonitoringStack = stackOf(m.MonitoringStack)
		}
	}

	return bodies
}

func addonBody(m addon.Metadata, own addon.Overrides) ocm.Addon {
	body := ocm.Addon{
		ID:                   m.ID,
		Name:                 m.Name,
		Description:          m.Description,
		DocsLink:             m.Link,
		Icon:                 m.Icon,
		Label:                m.Label,
		Enabled:              m.Enabled,
		HasExternalResources: m.HasExternalResources,
		ManagedService:       m.ManagedService,
		ResourceName:         m.OCMQuotaName,
		ResourceCost:         float64(m.OCMQuotaCost),
		OperatorName:         m.OperatorName,
		InstallMode:          installModes[m.InstallMode],
		TargetNamespace:      m.TargetNamespace,
		CommonLabels:         m.CommonLabels,
		CommonAnnotations:    m.CommonAnnotations,
		Config:               configOf(m.ID, own.Config),
	}

	body.Namespaces = convert(m.Namespaces, func(name string) ocm.Namespace {
		return ocm.Namespace{Name: name, Labels: m.NamespaceLabels, Annotations: m.NamespaceAnnotations}
	})
	body.CredentialsRequests = convertIfSet(m.CredentialsRequests, func(r addon.CredentialsRequest) ocm.CredentialRequest {
		return ocm.CredentialRequest(r)
	})

	return body
}

func versionBody(m addon.Metadata, imageset *addon.Imageset, fields addon.Overrides) ocm.Version {
	version, _ := imageset.Version()

	catalogs := []ocm.CatalogSource{}
	for i, catalog := range fields.AdditionalCatalogSources {
		catalogs = append(catalogs, ocm.CatalogSource{ID: strconv.Itoa(i), Name: catalog.Name, Image: catalog.Image})
	}

	return ocm.Version{
		ID:             version.String(),
		Enabled:        m.Enabled,
		Channel:        m.DefaultChannel,
		SourceImage:    imageset.IndexImage,
		PackageImage:   imageset.PackageImage,
		PullSecretName: fields.PullSecretName,
		Catalogs:       catalogs,
		Config:         configOf(m.ID, fields.Config),
		Parameters:     numbered(parametersOf(fields.Parameters)),
		Requirements:   convert(fields.Requirements, requirementOf),
		SubOperators:   convert(fields.SubOperators, subOperatorOf),
	}
}

// ownOverrides returns the fields of addon.yaml that an imageset may override.
func ownOverrides(m addon.Metadata) addon.Overrides {
	own := withoutDeprecated(m.Overrides)
	if len(own.Config.Secrets) == 0 {
		own.Config.Secrets = m.Secrets
	}

	return own
}

// withoutDeprecated moves subscriptionConfig.env to config.env.
func withoutDeprecated(o addon.Overrides) addon.Overrides {
	o.Config.Env = o.Env()
	o.SubscriptionConfig = nil

	return o
}

// overridden takes each field from the imageset if that has the key. Unlike in a
// render, an empty list there wins, and so clears addon.yaml's.
func overridden(own, imageset addon.Overrides) addon.Overrides {
	return addon.Overrides{
		Parameters:               ifSet(imageset.Parameters, own.Parameters),
		Requirements:             ifSet(imageset.Requirements, own.Requirements),
		SubOperators:             ifSet(imageset.SubOperators, own.SubOperators),
		AdditionalCatalogSources: ifSet(imageset.AdditionalCatalogSources, own.AdditionalCatalogSources),
		PullSecretName:           cmp.Or(imageset.PullSecretName, own.PullSecretName),
		Config: addon.Config{
			Env:     ifSet(imageset.Config.Env, own.Config.Env),
			Secrets: ifSet(imageset.Config.Secrets, own.Config.Secrets),
		},
	}
}

func ifSet[T any](list, otherwise []T) []T {
	if list == nil {
		return otherwise
	}

	return list
}

// convert returns a list that is not nil, so that an empty one is sent and clears OCM's.
func convert[From, To any](list []From, one func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = one(item)
	}

	return converted
}

// convertIfSet returns nil for a list that the file does not have.
func convertIfSet[From, To any](list []From, one func(From) To) []To {
	if list == nil {
		return nil
	}

	return convert(list, one)
}

func configOf(id string, c addon.Config) ocm.Config {
	body := ocm.Config{Variables: []ocm.Variable{}, Secrets: []ocm.Secret{}}

	for i, variable := range c.Env {
		body.Variables = append(body.Variables, ocm.Variable{ID: strconv.Itoa(i), Name: variable.Name, Value: variable.Value})
	}

	for i, secret := range c.Secrets {
		body.Secrets = append(body.Secrets, ocm.Secret{
			ID:          strconv.Itoa(i),
			Source:      id + "-" + secret.Name,
			Destination: cmp.Or(secret.DestinationSecretName, secret.Name),
		})
	}

	return body
}

func parametersOf(parameters []addon.Parameter) ocm.Parameters {
	return ocm.Parameters{Items: convert(parameters, parameterOf)}
}

// numbered replaces each parameter's order with its place in the list, from 1.
func numbered(parameters ocm.Parameters) ocm.Parameters {
	for i := range parameters.Items {
		parameters.Items[i].Order = new(i + 1)
	}

	return parameters
}

func parameterOf(p addon.Parameter) ocm.Parameter {
	return ocm.Parameter{
		ID:                p.ID,
		Name:              p.Name,
		Description:       p.Description,
		ValueType:         p.ValueType,
		Required:          p.Required,
		Editable:          p.Editable,
		EditableDirection: p.EditableDirection,
		Enabled:           p.Enabled,
		Validation:        p.Validation,
		ValidationMessage: p.ValidationMessage,
		Default:           p.Default,
		Order:             p.Order,
		Options:           convertIfSet(p.Options, optionOf),
		Conditions:        convertIfSet(p.Conditions, conditionOf),
	}
}

func optionOf(o addon.Option) ocm.Option {
	return ocm.Option{Name: o.Name, Value: o.Value, Rank: o.Rank, Requirements: convertIfSet(o.Requirements, requirementOf)}
}

func conditionOf(c addon.Condition) ocm.Condition {
	return ocm.Condition{Resource: c.Resource, Data: dataOf(c.Data)}
}

// requirementOf leaves out the status, which is OCM's answer about one cluster.
func requirementOf(r addon.Requirement) ocm.Requirement {
	return ocm.Requirement{ID: r.ID, Resource: r.Resource, Data: dataOf(r.Data), Enabled: r.Enabled}
}

// dataOf passes a mapping through JSON, so that its values have the types of those in a reply.
func dataOf(mapping any) ocm.Data {
	var data ocm.Data

	// The values of a loaded file always encode.
	encoded, _ := json.Marshal(mapping)
	_ = json.Unmarshal(encoded, &data)

	return data
}

func subOperatorOf(o addon.SubOperator) ocm.SubOperator { return ocm.SubOperator(o) }

func federationOf(f *addon.Federation) *ocm.MetricsFederation {
	if f == nil {
		return nil
	}

	return &ocm.MetricsFederation{
		Namespace:   f.Namespace,
		PortName:    f.PortName,
		MatchNames:  f.MatchNames,
		MatchLabels: f.MatchLabels,
	}
}

func stackOf(s *addon.MonitoringStack) *ocm.MonitoringStack {
	if s == nil {
		return nil
	}

	stack := &ocm.MonitoringStack{Enabled: s.Enabled}
	if s.Resources != nil {
		stack.Resources.Requests = quantitiesOf(s.Resources.Requests)
		stack.Resources.Limits = quantitiesOf(s.Resources.Limits)
	}

	return stack
}

func quantitiesOf(q *addon.Quantities) ocm.Quantities {
	if q == nil {
		return ocm.Quantities{}
	}

	return ocm.Quantities(*q)
}
