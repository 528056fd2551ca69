package gitlab

import "fmt"

// HowToSetVariable tells a person how to give a manual job a variable. New projects on
// GitLab.com let no one do that when starting the job, and the setting has no hold
// on a project's own variables. The text has nothing that a shell's double quotes expand.
func HowToSetVariable(job, name, value string) string {
	return fmt.Sprintf("start %s with the variable %s set to %s. "+
		"That takes the role in Settings > CI/CD > Variables > Minimum role to use pipeline variables. "+
		"Without that role, add the variable on the same page, scoped to the environment of the job, "+
		"and delete it afterwards", job, name, value)
}
