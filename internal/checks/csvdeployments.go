package checks

import "strings"

func init() {
	register(Rule{
		Name:    "csv-deployments",
		Alias:   "AM0015",
		Group:   CSV,
		Summary: "Each container of the newest CSV has both probes, and requests and limits for CPU and memory",
		check:   checkCSVDeployments,
	})
}

func checkCSVDeployments(c *checker) {
	newest, ok := c.newestBundleWithWorkload()
	if !ok {
		return
	}

	for _, container := range newest.Workload.Containers {
		if len(container.Lacks) > 0 {
			c.reportInBundle(newest, newest.CSV, container.Field,
				"the container %s of the deployment %s needs %s",
				container.Name, container.Deployment, strings.Join(container.Lacks, ", "))
		}
	}
}
