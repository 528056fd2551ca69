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

// patience bounds every wait. It is generous because it is only ever used up by a failure.
const patience = 3 * time.Minute

// servers starts the real programs on loopback, and stops them.
type servers struct {
	dir, bin string
	started  []*exec.Cmd
	etcd     string
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func (s *servers) start(log, program string, args ...string) {
	command := exec.Command(filepath.Join(s.bin, program), args...)
	command.Dir, command.Env = s.dir, []string{"HOME=" + s.dir}
	command.Stderr = must(os.Create(filepath.Join(s.dir, log+".log")))
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // even if the tests panic
	check(command.Start())
	s.started = append(s.started, command)
}

func (s *servers) stop() {
	for _, command := range s.started {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
}

func (s *servers) write(name, content string) string {
	path := filepath.Join(s.dir, name)
	check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *servers) startEtcd() {
	s.etcd = "http://" + freeAddress()
	s.start("etcd", "etcd", "--data-dir", "etcd", "--listen-client-urls", s.etcd, "--advertise-client-urls", s.etcd,
		"--listen-peer-urls", "http://"+freeAddress(), "--unsafe-no-fsync")
	key := x509.MarshalPKCS1PrivateKey(must(rsa.GenerateKey(rand.Reader, 2048)))
	s.write("accounts.key", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: key})))
}

// startAPIServer returns at once. Call connect on the result.
func (s *servers) startAPIServer(name string) *apiServer {
	address := freeAddress()
	_, port, _ := net.SplitHostPort(address)
	api := &apiServer{url: "https://" + address, token: rand.Text(), authority: filepath.Join(s.dir, name, "apiserver.crt")}
	s.start(name, "kube-apiserver", "--etcd-servers", s.etcd, "--etcd-prefix", "/"+name,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", port, "--cert-dir", name,
		"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.0.0.0/24",
		"--token-auth-file", s.write(name+".tokens", api.token+",admin,admin,system:masters\n"), "--authorization-mode", "RBAC",
		"--service-account-issuer", api.url, "--service-account-key-file", "accounts.key", "--service-account-signing-key-file", "accounts.key")
	return api
}

// startCollector gives an API server real cascading deletion.
func (s *servers) startCollector(api *apiServer) {
	kubeconfig := filepath.Join(s.dir, "collector.kubeconfig")
	writeKubeconfig(kubeconfig, map[string]access{"default": api.as(api.token)}, "default")
	s.start("collector", "kube-controller-manager", "--kubeconfig", kubeconfig, "--controllers", "garbagecollector,namespace",
		"--leader-elect=false", "--secure-port", "0")
}

// startPrometheus returns its URL.
func (s *servers) startPrometheus(exporter string) string {
	address := freeAddress()
	settings := fmt.Sprintf("{global: {scrape_interval: 1s}, scrape_configs: [{job_name: fleet, static_configs: [{targets: [%q]}]}]}", exporter)
	s.start("prometheus", "prometheus", "--config.file", s.write("prometheus.yaml", settings), "--storage.tsdb.path", "tsdb", "--web.listen-address", address)
	return "http://" + address
}

// poll repeats try until it succeeds, and otherwise returns its last error.
func poll(try func() error) (last error) {
	_ = wait.PollUntilContextTimeout(context.Background(), 100*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		last = try()
		return last == nil, nil
	})
	return last
}

// check and must are for the rig itself, whose faults are no verdict on scoper.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
