package admission

import (
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	netutils "k8s.io/utils/net"
)

func validateNetworkPolicy(path *field.Path, spec networkingv1.NetworkPolicySpec) field.ErrorList {
	errs := validateSelector(path.Child("podSelector"), &spec.PodSelector)

	for i, rule := range spec.Ingress {
		rulePath := path.Child("ingress").Index(i)
		errs = append(errs, validatePolicyPorts(rulePath.Child("ports"), rule.Ports)...)
		errs = append(errs, validatePeers(rulePath.Child("from"), rule.From)...)
	}
	for i, rule := range spec.Egress {
		rulePath := path.Child("egress").Index(i)
		errs = append(errs, validatePolicyPorts(rulePath.Child("ports"), rule.Ports)...)
		errs = append(errs, validatePeers(rulePath.Child("to"), rule.To)...)
	}

	types := path.Child("policyTypes")
	if len(spec.PolicyTypes) > 2 {
		errs = append(errs, field.TooMany(types, len(spec.PolicyTypes), 2))
	}
	for i, policyType := range spec.PolicyTypes {
		errs = append(errs, required(types.Index(i), string(policyType), anyText)...)
		errs = append(errs, oneOf(types.Index(i), policyType, "Ingress", "Egress")...)
	}
	return errs
}

func validatePolicyPorts(path *field.Path, ports []networkingv1.NetworkPolicyPort) field.ErrorList {
	var errs field.ErrorList
	for i, port := range ports {
		portPath := path.Index(i)
		if port.Protocol != nil {
			errs = append(errs, required(portPath.Child("protocol"), string(*port.Protocol), anyText)...)
			errs = append(errs, validateProtocol(portPath.Child("protocol"), *port.Protocol)...)
		}
		if port.Port != nil {
			errs = append(errs, validatePortOrName(portPath.Child("port"), *port.Port)...)
		}
		if port.EndPort != nil {
			errs = append(errs, validateEndPort(portPath.Child("endPort"), port.Port, *port.EndPort)...)
		}
	}
	return errs
}

func validateEndPort(path *field.Path, first *intstr.IntOrString, last int32) field.ErrorList {
	if first == nil || first.Type != intstr.Int {
		return invalid(path, last, "needs a port that is a number")
	}
	if last < first.IntVal {
		return invalid(path, last, "must not be less than port")
	}
	return validatePort(path, last)
}

func validatePeers(path *field.Path, peers []networkingv1.NetworkPolicyPeer) field.ErrorList {
	var errs field.ErrorList
	for i, peer := range peers {
		peerPath := path.Index(i)
		errs = append(errs, validateSelector(peerPath.Child("podSelector"), peer.PodSelector)...)
		errs = append(errs, validateSelector(peerPath.Child("namespaceSelector"), peer.NamespaceSelector)...)

		hasSelector := peer.PodSelector != nil || peer.NamespaceSelector != nil
		hasBlock := peer.IPBlock != nil
		if hasSelector == hasBlock {
			errs = append(errs, invalid(peerPath, noValue, "needs either selectors or an ipBlock")...)
		}
		if hasBlock {
			errs = append(errs, validateIPBlock(peerPath.Child("ipBlock"), *peer.IPBlock)...)
		}
	}
	return errs
}

func validateIPBlock(path *field.Path, block networkingv1.IPBlock) field.ErrorList {
	const notCIDR = "must be a CIDR, such as 192.0.2.0/24"

	_, network, err := netutils.ParseCIDRSloppy(block.CIDR)
	if err != nil {
		return invalid(path.Child("cidr"), block.CIDR, notCIDR)
	}
	prefixLength, _ := network.Mask.Size()

	var errs field.ErrorList
	for i, text := range block.Except {
		exceptPath := path.Child("except").Index(i)

		_, except, err := netutils.ParseCIDRSloppy(text)
		if err != nil {
			errs = append(errs, invalid(exceptPath, text, notCIDR)...)
			continue
		}

		exceptLength, _ := except.Mask.Size()
		if !network.Contains(except.IP) || exceptLength <= prefixLength {
			errs = append(errs, invalid(exceptPath, text, "must be a smaller range inside cidr")...)
		}
	}
	return errs
}
