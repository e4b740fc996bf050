package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
)

var serving = regexp.MustCompile(`msg=serving url=(\S+)`)

// A server is one life of `klaerfall serve`, as a child process.
type server struct {
	*world
	cmd          *exec.Cmd
	ready, ended chan struct{}
	log          strings.Builder // not to be read before it has ended
}

// launch returns at once. The world's clients reach the server as soon as it is ready.
func (w *world) launch() *server {
	s := &server{world: w, cmd: program(w, "serve", "--config", w.config), ready: make(chan struct{}), ended: make(chan struct{})}
	stderr, err := s.cmd.StderrPipe()
	w.must(err)
	w.must(s.cmd.Start())
	w.Cleanup(s.kill)
	go func() {
		defer close(s.ended)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			s.log.WriteString(lines.Text() + "\n")
			if match := serving.FindStringSubmatch(lines.Text()); match != nil {
				w.api.Store(&match[1])
				close(s.ready)
			}
		}
		w.api.Store(nil)
		_ = s.cmd.Wait()
	}()
	return s
}

// serve returns a server that is ready.
func (w *world) serve() *server {
	w.Helper()
	s := w.launch()
	select {
	case <-s.ready:
		return s
	case <-s.ended:
	case <-time.After(auditPatience):
		s.kill()
	}
	w.Fatalf("the server did not start:\n%s", &s.log)
	return nil
}

// kill sends SIGKILL, and may be called again.
func (s *server) kill() {
	_ = s.cmd.Process.Kill()
	<-s.ended
}

// check fails the test with the server's log.
func (s *server) check(err error) {
	s.Helper()
	if err != nil {
		s.kill()
		s.Fatalf("%v\nThe server's log:\n%s", err, &s.log)
	}
}

// auditServer starts Klärfall once more, for the audit and then its chains.
func (l *load) auditServer(data string) {
	l.Helper()
	s := l.serve()
	s.check(l.audit())
	s.kill()
	store, err := embedded.Open(filepath.Join(data, "table"))
	l.must(err)
	defer store.Close()
	key, err := os.ReadFile(filepath.Join(data, "object.key"))
	l.must(err)
	l.verifyChains(store, key)
}
