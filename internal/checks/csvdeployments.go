package checks

import "strings"

func init() {
	register(Rule{Name: "csv-deployments", Alias: "AM0015", Group: CSV, judge: csvDeployments,
		Summary: "Each container of the newest CSV has both probes, and requests and limits for CPU and memory"})
}

func csvDeployments(a *audit) {
	head, ok := a.headWorkload()
	if !ok {
		return
	}
	for _, c := range head.Workload.Containers {
		if len(c.Lacks) > 0 {
			a.bundleFault(head, head.CSV, c.Field, "the container %s of the deployment %s needs %s", c.Name, c.Deployment, strings.Join(c.Lacks, ", "))
		}
	}
}
