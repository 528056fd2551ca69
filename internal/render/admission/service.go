package admission

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	netutils "k8s.io/utils/net"
)

func validateService(path *field.Path, spec corev1.ServiceSpec) field.ErrorList {
	errs := oneOf(path.Child("type"), spec.Type, "ClusterIP", "NodePort", "LoadBalancer", "ExternalName")
	errs = append(errs, oneOf(path.Child("sessionAffinity"), spec.SessionAffinity, "None", "ClientIP")...)
	errs = append(errs, validateLabels(path.Child("selector"), spec.Selector)...)
	errs = append(errs, validateServicePorts(path.Child("ports"), spec)...)

	if spec.Type == corev1.ServiceTypeExternalName {
		host := strings.TrimSuffix(spec.ExternalName, ".")
		errs = append(errs, required(path.Child("externalName"), host, validation.IsDNS1123Subdomain)...)
	}
	return append(errs, invalid(path.Child("clusterIP"), spec.ClusterIP, clusterIPProblems(spec)...)...)
}

func clusterIPProblems(spec corev1.ServiceSpec) []string {
	switch {
	case spec.ClusterIP == "":
		return nil
	case spec.Type == corev1.ServiceTypeExternalName:
		return []string{"must not be set for the type ExternalName"}
	case isHeadless(spec) && usesNodePorts(spec):
		return []string{"must not be None for the type " + string(spec.Type)}
	case !isHeadless(spec) && netutils.ParseIPSloppy(spec.ClusterIP) == nil:
		return []string{"must be None or an IP address"}
	default:
		return nil
	}
}

func isHeadless(spec corev1.ServiceSpec) bool { return spec.ClusterIP == corev1.ClusterIPNone }

func usesNodePorts(spec corev1.ServiceSpec) bool {
	return spec.Type == corev1.ServiceTypeNodePort || spec.Type == corev1.ServiceTypeLoadBalancer
}

func validateServicePorts(path *field.Path, spec corev1.ServiceSpec) field.ErrorList {
	needsPorts := !isHeadless(spec) && spec.Type != corev1.ServiceTypeExternalName
	if needsPorts && len(spec.Ports) == 0 {
		return missing(path)
	}
	isInternal := spec.Type == "" || spec.Type == corev1.ServiceTypeClusterIP

	var errs field.ErrorList
	names := nameSet{}
	numbers := nameSet{}
	for i, port := range spec.Ports {
		portPath := path.Index(i)

		if port.Name != "" || len(spec.Ports) > 1 {
			errs = append(errs, required(portPath.Child("name"), port.Name, validation.IsDNS1123Label)...)
		}
		errs = append(errs, names.take(portPath.Child("name"), port.Name)...)

		number := fmt.Sprintf("%d/%s", port.Port, cmp.Or(port.Protocol, corev1.ProtocolTCP))
		errs = append(errs, numbers.take(portPath.Child("port"), number)...)
		errs = append(errs, validatePort(portPath.Child("port"), port.Port)...)
		errs = append(errs, validateProtocol(portPath.Child("protocol"), port.Protocol)...)

		hasTarget := port.TargetPort.IntVal != 0 || port.TargetPort.StrVal != ""
		if hasTarget {
			errs = append(errs, validatePortOrName(portPath.Child("targetPort"), port.TargetPort)...)
		}
		if port.NodePort != 0 && isInternal {
			errs = append(errs, field.Forbidden(portPath.Child("nodePort"), "needs the type NodePort or LoadBalancer"))
		}
	}
	return errs
}

func validatePort(path *field.Path, port int32) field.ErrorList {
	return invalid(path, port, validation.IsValidPortNum(int(port))...)
}

func validatePortOrName(path *field.Path, port intstr.IntOrString) field.ErrorList {
	if port.Type == intstr.Int {
		return validatePort(path, port.IntVal)
	}
	return invalid(path, port.StrVal, validation.IsValidPortName(port.StrVal)...)
}

func validateProtocol(path *field.Path, protocol corev1.Protocol) field.ErrorList {
	return oneOf(path, protocol, "TCP", "UDP", "SCTP")
}
