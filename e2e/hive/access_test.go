//go:build e2e

package hive_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// There are two ways into a cluster: scoper reads its admin kubeconfig from the shard, or
// a person runs the kubectl commands that a job has printed.

// clusterAccessRole is the opt-in role with which scoper reads the admin kubeconfigs.
const clusterAccessRole = "../../deploy/cluster-access.yaml"

// adminSecret returns the name of the Secret that holds a cluster's admin kubeconfig.
func adminSecret(cluster string) string { return cluster + "-admin-kubeconfig" }

// openGateway serves the cluster until the test ends, and gives its admin kubeconfig to
// the shard and to kubectl.
func (c *cluster) openGateway() {
	t := c.repo.t
	server, kubeconfig := serveGateway(c.spoke)

	c.kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	check(os.WriteFile(c.kubeconfig, kubeconfig, 0o600))
	c.shard.create(parse("{kind: Secret, metadata: {name: %s, namespace: %s}, data: {kubeconfig: %q}}",
		adminSecret(c.name), clusterNamespace, base64.StdEncoding.EncodeToString(kubeconfig)))

	t.Cleanup(func() {
		c.shard.delete("Secret", clusterNamespace, adminSecret(c.name))
		server.CloseClientConnections()
		server.Close()
	})
}

// allowClusterAccess commits `clusterAccess: true`, and gives this repository's jobs the
// opt-in role.
func (r *repo) allowClusterAccess() {
	r.t.Helper()
	require.FileExists(r.t, clusterAccessRole)

	for _, s := range []*shard{hiveA, hiveB} {
		r.tokens[s] = s.userWithClusterAccess("scoper-pipeline").token
	}
	r.connect(hiveA.as(r.tokens[hiveA]), hiveB.as(r.tokens[hiveB]))

	r.settings["clusterAccess"] = "true"
	r.commit()
}

// userWithClusterAccess returns the server as a twin of a service account sees it. The twin
// has the account's roles, and those that clusterAccessRole would bind to the account. So
// the account itself, which other tests use, cannot read the kubeconfigs.
func (s *shard) userWithClusterAccess(account string) *apiServer {
	twin := account + "-with-access"
	s.createIfMissing(parse("{kind: ServiceAccount, metadata: {name: %s, namespace: scoper}}", twin))

	bindings := slices.Concat(s.list("RoleBinding", "", ""), s.list("ClusterRoleBinding", "", ""))
	for _, o := range documents(clusterAccessRole) {
		if field(o, "subjects") == nil {
			s.createIfMissing(o)
		} else {
			bindings = append(bindings, *o)
		}
	}

	isAccount := func(subject *object) bool { return text(subject, "name") == account }
	for _, binding := range bindings {
		if !slices.ContainsFunc(items(&binding, "subjects"), isAccount) {
			continue
		}
		s.createIfMissing(parse(`
kind: %s
metadata: {name: %s.%s, namespace: %q}
roleRef: %s
subjects: [{kind: ServiceAccount, name: %[3]s, namespace: scoper}]`,
			binding.GetKind(), binding.GetName(), twin, binding.GetNamespace(), asJSON(field(&binding, "roleRef"))))
	}

	// The server takes a moment to notice a new binding.
	user := s.user(twin)
	check(poll(func() error {
		_, err := user.resource("Secret", clusterNamespace).Get(background, "none", metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return nil
		}
		return fmt.Errorf("%s cannot read Secrets: %w", twin, err)
	}))
	return user
}

// kubectlLine matches a command that a job prints on a line of its own, or after "run:".
var kubectlLine = regexp.MustCompile(`(?m)(?:^[ \t]*|run: )(kubectl .*)$`)

// printedCommands returns the kubectl commands in a job's output, each once and in order.
func printedCommands(out string) []string {
	var commands []string
	for _, match := range kubectlLine.FindAllStringSubmatch(out, -1) {
		if !slices.Contains(commands, match[1]) {
			commands = append(commands, match[1])
		}
	}
	return commands
}

// runPrinted runs every kubectl command in a job's output on the cluster. Each must succeed.
func (c *cluster) runPrinted(out string) {
	c.repo.t.Helper()

	commands := printedCommands(out)
	require.NotEmpty(c.repo.t, commands, "the job printed no kubectl command")
	for _, command := range commands {
		c.run(command)
	}
}

// run runs a shell line that must succeed, and returns its output.
func (c *cluster) run(line string) string {
	c.repo.t.Helper()

	out, err := c.shell(line)
	require.NoError(c.repo.t, err, "%s\n%s", line, out)
	return out
}

// shell runs a line in which the real kubectl acts on this cluster, and can reach no other.
func (c *cluster) shell(line string) (string, error) {
	command := exec.Command("sh", "-c", line)
	command.Dir = filepath.Dir(c.kubeconfig)
	command.Env = []string{
		"PATH=" + toolsDir() + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + command.Dir,
		"KUBECONFIG=" + c.kubeconfig,
	}

	out, err := command.CombinedOutput()
	c.repo.t.Logf("on %s: %s\n%s", c, line, out)
	return string(out), err
}
