package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// password is the simulator's, and in passthrough mode the bearer.
const password = "secret"

// server is a process of the binary.
type server struct {
	url     string
	log     string
	process *os.Process
	exited  chan struct{}
	startup time.Duration // from exec to the first ok of /healthz
}

// serve starts the binary as users do: serve, in passthrough mode, with its access log.
func (b *bench) serve(upstream string, env ...string) (*server, error) {
	return b.start([]string{"serve"}, append(env, settings.EnvUpstreamURL+"="+upstream, settings.EnvScopes+"=balance transactions transfer sync"))
}

// start passes none of our own variables on, so that no setting leads to a
// real Hibiscus, and no GOGC bends a figure.
func (b *bench) start(args, env []string) (*server, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	log, err := os.CreateTemp(b.dir, "log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command := exec.CommandContext(b.ctx, b.binary, args...)
	command.Dir, command.Stdout, command.Stderr = b.dir, log, log
	command.Env = append([]string{"HOME=" + b.dir, settings.EnvHost + "=127.0.0.1", settings.EnvPort + "=" + port}, env...)
	began := time.Now()
	if err := command.Start(); err != nil {
		return nil, err
	}
	s := &server{url: "http://127.0.0.1:" + port, log: log.Name(), process: command.Process, exited: make(chan struct{})}
	go func() {
		_ = command.Wait() // stop kills it
		close(s.exited)
	}()
	for s.healthy() != nil {
		select {
		case <-s.exited:
			said, _ := os.ReadFile(s.log)
			return nil, fmt.Errorf("%s %s ended before /healthz answered:\n%s", b.binary, args[0], said)
		case <-time.After(200 * time.Microsecond):
			if time.Since(began) > 30*time.Second {
				s.stop()
			}
		}
	}
	s.startup = time.Since(began)
	return s, nil
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}

func (s *server) stop() {
	_ = s.process.Kill() // it fails only if the process has ended
	<-s.exited
}

// healthy asks on a new connection, as a health check does.
func (s *server) healthy() error {
	line := newLine()
	defer line.close()
	r, err := line.send(http.MethodGet, s.url+"/healthz", nil, nil)
	if err != nil {
		return err
	}
	return r.expect(http.StatusOK, "ok")
}

// The kernel's figures for a process's resident memory. They include the binary's own pages.
const (
	resident     = "VmRSS"
	peakResident = "VmHWM"
)

func (s *server) memory(kind string) (bytes int, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Pid))
	figure := regexp.MustCompile(kind + `:\s*(\d+) kB`).FindSubmatch(status)
	if figure == nil {
		return 0, errors.Join(errors.New("no figure for memory: the process has ended, or this is not Linux"), err)
	}
	kibibytes, err := strconv.Atoi(string(figure[1]))
	return kibibytes * kib, err
}

// cpuTime is what the process has used so far, in all of its threads.
func (s *server) cpuTime() (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.process.Pid)) // the pattern is well formed
	for _, thread := range threads {
		var used time.Duration
		figures, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(figures), &used) // a kernel without these figures gives zero
		total += used
	}
	return total
}

// writeCaddyfile gives one site the global options of Caddyfile.example.
func (b *bench) writeCaddyfile(admin, site string) (path string, err error) {
	path = filepath.Join(b.dir, "Caddyfile")
	return path, os.WriteFile(path, fmt.Appendf(nil, `{
	admin %s
	persist_config off
	storage_clean_interval off
	auto_https disable_redirects
}

http://:{$HIBISCUS_MCP_PORT} {
	bind 127.0.0.1
%s
}
`, admin, site), 0o600)
}

// rig is a server in front of a simulator, with a client that has a session.
type rig struct {
	*server
	hibiscus *simulator.Simulator
	client   *client
}

// withRig runs work on a fresh process.
func (b *bench) withRig(options simulator.Options, work func(*rig) error, env ...string) error {
	hibiscus := simulator.New(options)
	defer hibiscus.Close()
	if err := hibiscus.Listen("127.0.0.1:0"); err != nil {
		return err
	}
	s, err := b.serve(hibiscus.URL(), env...)
	if err != nil {
		return err
	}
	defer s.stop()
	c, err := s.open(newLine())
	if err != nil {
		return err
	}
	defer c.close()
	return work(&rig{s, hibiscus, c})
}
