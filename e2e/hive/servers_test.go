//go:build e2e

package hive_test

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// waitTimeout is the usual timeout of a wait. It can be generous, because only a test that
	// fails waits that long.
	waitTimeout = 3 * time.Minute
	// pollInterval is the pause between two tries of poll.
	pollInterval = 100 * time.Millisecond
)

// servers starts the real programs on loopback, and stops them.
type servers struct {
	// dir holds the programs' configuration, data and logs.
	dir string
	// bin holds the programs, which install.sh installs.
	bin     string
	started []*exec.Cmd
	// etcd is the URL of the etcd that all API servers share.
	etcd string
}

// freeAddress returns an address on loopback that nothing listens on.
func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// start runs a program in the background, with its standard error in <log>.log.
func (s *servers) start(log, program string, args ...string) {
	command := exec.Command(filepath.Join(s.bin, program), args...)
	command.Dir = s.dir
	command.Env = []string{"HOME=" + s.dir}
	command.Stderr = must(os.Create(filepath.Join(s.dir, log+".log")))
	// The program dies with the tests, even if they panic.
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}

	check(command.Start())
	s.started = append(s.started, command)
}

// stop kills every program that was started. It may be called more than once.
func (s *servers) stop() {
	for _, command := range s.started {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
}

// write stores a file in the servers' folder, and returns its path.
func (s *servers) write(name, content string) string {
	path := filepath.Join(s.dir, name)
	check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// startEtcd provides what all API servers share: etcd, and the key that signs the tokens
// of service accounts.
func (s *servers) startEtcd() {
	s.etcd = "http://" + freeAddress()
	s.start("etcd", "etcd",
		"--data-dir", "etcd",
		"--listen-client-urls", s.etcd,
		"--advertise-client-urls", s.etcd,
		"--listen-peer-urls", "http://"+freeAddress(),
		"--unsafe-no-fsync",
	)

	key := must(rsa.GenerateKey(rand.Reader, 2048))
	block := &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}
	s.write("accounts.key", string(pem.EncodeToMemory(block)))
}

// startAPIServer starts a kube-apiserver, and returns it as its administrator sees it.
// It does not wait for the server: call connect on the result.
func (s *servers) startAPIServer(name string) *apiServer {
	address := freeAddress()
	_, port, _ := net.SplitHostPort(address)
	api := &apiServer{
		url:       "https://" + address,
		token:     rand.Text(),
		authority: filepath.Join(s.dir, name, "apiserver.crt"),
	}
	tokenFile := s.write(name+".tokens", api.token+",admin,admin,system:masters\n")

	s.start(name, "kube-apiserver",
		"--etcd-servers", s.etcd,
		"--etcd-prefix", "/"+name,
		"--bind-address", "127.0.0.1",
		"--advertise-address", "127.0.0.1",
		"--secure-port", port,
		"--cert-dir", name,
		"--endpoint-reconciler-type", "none",
		"--service-cluster-ip-range", "10.0.0.0/24",
		"--token-auth-file", tokenFile,
		"--authorization-mode", "RBAC",
		"--service-account-issuer", api.url,
		"--service-account-key-file", "accounts.key",
		"--service-account-signing-key-file", "accounts.key",
	)
	return api
}

// startCollector gives an API server real cascading deletion, by running Kubernetes'
// garbage collector and namespace controller against it.
func (s *servers) startCollector(api *apiServer) {
	kubeconfig := filepath.Join(s.dir, "collector.kubeconfig")
	writeKubeconfig(kubeconfig, map[string]access{"default": api.as(api.token)}, "default")

	s.start("collector", "kube-controller-manager",
		"--kubeconfig", kubeconfig,
		"--controllers", "garbagecollector,namespace",
		"--leader-elect=false",
		"--secure-port", "0",
	)
}

// startPrometheus starts a Prometheus that scrapes the address exporter every second,
// and returns its URL.
func (s *servers) startPrometheus(exporter string) string {
	config := fmt.Sprintf(`
global: {scrape_interval: 1s}
scrape_configs:
  - job_name: fleet
    static_configs: [{targets: [%q]}]`, exporter)

	address := freeAddress()
	s.start("prometheus", "prometheus",
		"--config.file", s.write("prometheus.yaml", config),
		"--storage.tsdb.path", "tsdb",
		"--web.listen-address", address,
	)
	return "http://" + address
}

// poll repeats try until it succeeds. If that takes too long, it returns try's last error.
func poll(try func() error) error { return pollFor(waitTimeout, try) }

func pollFor(timeout time.Duration, try func() error) error {
	var lastErr error
	succeeded := func(context.Context) (bool, error) {
		lastErr = try()
		return lastErr == nil, nil
	}

	const tryAtOnce = true
	_ = wait.PollUntilContextTimeout(context.Background(), pollInterval, timeout, tryAtOnce, succeeded)
	return lastErr
}

// check panics on an error of the harness itself. Such an error says nothing about
// scoper, so it must not look like a failed assertion.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

// must returns value, and panics on an error of the harness itself.
func must[T any](value T, err error) T {
	check(err)
	return value
}
