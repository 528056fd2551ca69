package admission

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func validatePodTemplate(path *field.Path, template corev1.PodTemplateSpec) field.ErrorList {
	errs := validateLabels(path.Child("metadata", "labels"), template.Labels)
	errs = append(errs, validateAnnotations(path.Child("metadata", "annotations"), template.Annotations)...)
	return append(errs, validatePodSpec(path.Child("spec"), template.Spec)...)
}

// validatePodSpec has the rules that a manifest is likely to break, out of many more.
func validatePodSpec(path *field.Path, spec corev1.PodSpec) field.ErrorList {
	errs := oneOf(path.Child("restartPolicy"), spec.RestartPolicy, "Always", "OnFailure", "Never")
	errs = append(errs, optional(path.Child("serviceAccountName"), spec.ServiceAccountName, validation.IsDNS1123Subdomain)...)
	errs = append(errs, validateLabels(path.Child("nodeSelector"), spec.NodeSelector)...)
	if len(spec.Containers) == 0 {
		errs = append(errs, missing(path.Child("containers"))...)
	}

	volumes := nameSet{}
	for i, volume := range spec.Volumes {
		namePath := path.Child("volumes").Index(i).Child("name")
		errs = append(errs, required(namePath, volume.Name, validation.IsDNS1123Label)...)
		errs = append(errs, volumes.take(namePath, volume.Name)...)
	}

	names := nameSet{}
	validateAll := func(list *field.Path, containers []corev1.Container) {
		for i, container := range containers {
			errs = append(errs, names.take(list.Index(i).Child("name"), container.Name)...)
			errs = append(errs, validateContainer(list.Index(i), container, volumes)...)
		}
	}
	validateAll(path.Child("containers"), spec.Containers)
	validateAll(path.Child("initContainers"), spec.InitContainers)
	return errs
}

func validateContainer(path *field.Path, container corev1.Container, volumes nameSet) field.ErrorList {
	errs := required(path.Child("name"), container.Name, validation.IsDNS1123Label)
	errs = append(errs, required(path.Child("image"), container.Image, anyText)...)
	errs = append(errs, oneOf(path.Child("imagePullPolicy"), container.ImagePullPolicy, "Always", "IfNotPresent", "Never")...)

	errs = append(errs, validateContainerPorts(path.Child("ports"), container.Ports)...)
	errs = append(errs, validateEnv(path.Child("env"), container.Env)...)
	errs = append(errs, validateMounts(path.Child("volumeMounts"), container.VolumeMounts, volumes)...)
	errs = append(errs, validateRequirements(path.Child("resources"), container.Resources)...)

	errs = append(errs, validateProbe(path.Child("livenessProbe"), container.LivenessProbe)...)
	errs = append(errs, validateProbe(path.Child("readinessProbe"), container.ReadinessProbe)...)
	return append(errs, validateProbe(path.Child("startupProbe"), container.StartupProbe)...)
}

func validateContainerPorts(path *field.Path, ports []corev1.ContainerPort) field.ErrorList {
	var errs field.ErrorList
	names := nameSet{}
	for i, port := range ports {
		portPath := path.Index(i)
		errs = append(errs, optional(portPath.Child("name"), port.Name, validation.IsValidPortName)...)
		errs = append(errs, names.take(portPath.Child("name"), port.Name)...)
		errs = append(errs, validatePort(portPath.Child("containerPort"), port.ContainerPort)...)
		errs = append(errs, validateProtocol(portPath.Child("protocol"), port.Protocol)...)
	}
	return errs
}

func validateEnv(path *field.Path, variables []corev1.EnvVar) field.ErrorList {
	var errs field.ErrorList
	for i, variable := range variables {
		errs = append(errs, required(path.Index(i).Child("name"), variable.Name, validation.IsRelaxedEnvVarName)...)
		if variable.ValueFrom == nil {
			continue
		}

		sourcePath := path.Index(i).Child("valueFrom")
		if variable.Value != "" {
			errs = append(errs, field.Forbidden(sourcePath, "must not be set beside value"))
		}
		if *variable.ValueFrom == (corev1.EnvVarSource{}) {
			errs = append(errs, field.Required(sourcePath, "needs a source, such as secretKeyRef"))
		}
	}
	return errs
}

func validateMounts(path *field.Path, mounts []corev1.VolumeMount, volumes nameSet) field.ErrorList {
	var errs field.ErrorList
	places := nameSet{}
	for i, mount := range mounts {
		if !volumes[mount.Name] {
			errs = append(errs, invalid(path.Index(i).Child("name"), mount.Name, "must name one of the pod's volumes")...)
		}

		placePath := path.Index(i).Child("mountPath")
		errs = append(errs, required(placePath, mount.MountPath, anyText)...)
		errs = append(errs, places.take(placePath, mount.MountPath)...)
	}
	return errs
}

func validateRequirements(path *field.Path, resources corev1.ResourceRequirements) field.ErrorList {
	errs := validateQuantities(path.Child("requests"), resources.Requests)
	errs = append(errs, validateQuantities(path.Child("limits"), resources.Limits)...)

	for name, request := range resources.Requests {
		limit, isLimited := resources.Limits[name]
		if isLimited && request.Cmp(limit) > 0 {
			requestPath := path.Child("requests").Key(string(name))
			errs = append(errs, invalid(requestPath, request.String(), "must not be more than its limit")...)
		}
	}
	return errs
}

func validateQuantities(path *field.Path, quantities corev1.ResourceList) field.ErrorList {
	var errs field.ErrorList
	for name, quantity := range quantities {
		quantityPath := path.Key(string(name))
		errs = append(errs, required(quantityPath, string(name), validation.IsQualifiedName)...)
		if quantity.Sign() < 0 {
			errs = append(errs, invalid(quantityPath, quantity.String(), "must not be negative")...)
		}
	}
	return errs
}

func validateProbe(path *field.Path, probe *corev1.Probe) field.ErrorList {
	if probe == nil {
		return nil
	}

	handlers := 0
	for _, isSet := range []bool{probe.Exec != nil, probe.HTTPGet != nil, probe.TCPSocket != nil, probe.GRPC != nil} {
		if isSet {
			handlers++
		}
	}

	switch {
	case handlers != 1:
		return invalid(path, noValue, "needs exactly one of exec, httpGet, tcpSocket and grpc")
	case probe.HTTPGet != nil:
		return validatePortOrName(path.Child("httpGet", "port"), probe.HTTPGet.Port)
	case probe.TCPSocket != nil:
		return validatePortOrName(path.Child("tcpSocket", "port"), probe.TCPSocket.Port)
	default:
		return nil
	}
}
