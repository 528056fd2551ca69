package reconcile

import (
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"scoper/internal/fleet/status"
)

// Handler serves probes, metrics and the page that writePage makes of a status. It
// answers only from the last pass, and changes nothing.
func (s *Service) Handler(writePage func(status.Report) ([]byte, error)) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{service: s})

	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", s.serveLiveness)
	mux.HandleFunc("GET /readyz", s.serveReadiness)
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		s.servePage(w, writePage)
	})
	return mux
}

// serveLiveness fails only where a restart could help. It would not mend a shard or a commit.
func (s *Service) serveLiveness(w http.ResponseWriter, _ *http.Request) {
	progressed := s.snapshot().progressed
	if !progressed.IsZero() && time.Since(progressed) > s.Every+2*passTimeout {
		http.Error(w, "a pass has outlasted its timeout", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (s *Service) serveReadiness(w http.ResponseWriter, _ *http.Request) {
	if s.snapshot().passes == 0 {
		http.Error(w, "the first pass has not ended", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (s *Service) servePage(w http.ResponseWriter, writePage func(status.Report) ([]byte, error)) {
	state := s.snapshot()
	if state.passes == 0 {
		http.Error(w, "the first pass has not ended", http.StatusServiceUnavailable)
		return
	}

	page, err := writePage(state.fleet())
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}

	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(page) // the reader may have gone
}
