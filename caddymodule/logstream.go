package caddymodule

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig"
	"golang.org/x/term"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/backlog"
)

func init() { caddy.RegisterModule(logStream{}) }

// logStream stands in for Caddy's log writers stderr and stdout. With those, a
// pipe that nobody reads stops each connection at its access log, and every signal.
type logStream struct {
	Stream string `json:"stream"`
}

// useLogStreams leaves a terminal to Caddy, which writes there in colour.
func useLogStreams(config *caddy.Config) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		return
	}
	config.Logging = cmp.Or(config.Logging, new(caddy.Logging))
	if config.Logging.Logs == nil {
		config.Logging.Logs = map[string]*caddy.CustomLog{}
	}
	logs := config.Logging.Logs
	logs[caddy.DefaultLoggerName] = cmp.Or(logs[caddy.DefaultLoggerName], new(caddy.CustomLog))
	for _, log := range logs {
		writer := struct{ Output string }{"stderr"}
		if _ = json.Unmarshal(log.WriterRaw, &writer); writer.Output == "stderr" || writer.Output == "stdout" { // it may have none
			log.WriterRaw = caddyconfig.JSONModuleObject(logStream{writer.Output}, "output", directive, nil)
		}
	}
}

func (logStream) CaddyModule() caddy.ModuleInfo {
	return caddy.ModuleInfo{ID: "caddy.logging.writers." + directive, New: func() caddy.Module { return new(logStream) }}
}

func (s logStream) standsInFor() caddy.WriterOpener {
	if s.Stream == "stdout" {
		return caddy.StdoutWriter{}
	}
	return caddy.StderrWriter{}
}

func (s logStream) String() string    { return s.standsInFor().String() }
func (s logStream) WriterKey() string { return s.standsInFor().WriterKey() }

func (s logStream) OpenWriter() (io.WriteCloser, error) {
	stream, err := s.standsInFor().OpenWriter()
	return &queuedWriter{stream, backlog.Queue{Lost: func(lines int) {
		fmt.Fprintf(stream, `{"level":"error","ts":%d,"msg":%q,"lost":%d}`+"\n", time.Now().Unix(), backlog.LostMessage, lines)
	}}}, err
}

type queuedWriter struct {
	io.WriteCloser
	queue backlog.Queue
}

func (w *queuedWriter) Write(line []byte) (int, error) {
	line = bytes.Clone(line)
	w.queue.Write(func() { _, _ = w.WriteCloser.Write(line) }) // a broken stream leaves nobody to tell
	return len(line), nil
}
