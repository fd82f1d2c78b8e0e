package caddymodule

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"syscall"
	"time"
)

// A signal has no answer. So apply listens on a socket that is named after the
// server's process, and a server that reloads looks for it. The server itself
// opens none, and only who may signal it can make it reload.

const (
	// reloadBegins and reloadEnds together stay under systemd's 90 s.
	reloadBegins = 15 * time.Second
	reloadEnds   = time.Minute
	applied      = "The new Caddyfile is in force.\n"
)

func applySocket(pid int) *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: "@hibiscus-mcp-apply-" + strconv.Itoa(pid)}
}

// apply reloads the server with a process id, and gives that reload's error.
func apply(out io.Writer, server string) error {
	pid, err := strconv.Atoi(server)
	arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	if err != nil || !bytes.HasSuffix(arguments, []byte("\x00serve\x00")) { // the signal would end most other programs
		return fmt.Errorf("PID: %.20q is not the process id of a running `hibiscus-mcp serve`; `pgrep -f 'hibiscus-mcp serve'` prints it", server)
	}
	listener, err := net.ListenUnix("unix", applySocket(pid))
	if err != nil {
		return fmt.Errorf("nothing was reloaded, as another apply may be running: %w", err)
	}
	defer listener.Close()
	if err := syscall.Kill(pid, syscall.SIGUSR1); err != nil {
		return fmt.Errorf("nothing was reloaded: %w; run this as the server's user", err)
	}
	switch outcome := awaitOutcome(listener, pid); outcome {
	case applied:
		_, err := io.WriteString(out, outcome)
		return err
	case "":
		return errors.New("the server has not answered, so the old Caddyfile may still be in force; restart it")
	default:
		return fmt.Errorf("the old Caddyfile is still in force, with all its tokens: %s", outcome)
	}
}

func awaitOutcome(listener *net.UnixListener, pid int) string {
	_ = listener.SetDeadline(time.Now().Add(reloadBegins)) // it fails only for a closed one
	for {
		conn, err := listener.AcceptUnix()
		if err != nil {
			return ""
		}
		if peer := peerOf(conn); peer != nil && int(peer.Pid) == pid {
			_ = conn.SetDeadline(time.Now().Add(reloadEnds))
			outcome, _ := io.ReadAll(conn) // empty after an error
			conn.Close()
			return string(outcome)
		}
		conn.Close()
	}
}

// findApply gives the way to tell a waiting apply the outcome. It comes before
// the file is read, so that no apply hears of a reload that began before it.
func findApply() (tell func(error)) {
	conn, err := net.DialUnix("unix", nil, applySocket(os.Getpid()))
	if err != nil {
		return func(error) {}
	}
	return func(outcome error) {
		defer conn.Close()
		text := "the server's log says why"
		switch peer := peerOf(conn); {
		case outcome == nil:
			text = applied
		case peer != nil && (peer.Uid == 0 || int(peer.Uid) == os.Getuid()): // an error may quote the Caddyfile
			text = fmt.Sprintf("%.2000s", outcome)
		}
		_, _ = io.WriteString(conn, text) // apply may have given up
	}
}

// peerOf gives nil if the kernel does not say who is at the other end.
func peerOf(conn *net.UnixConn) (peer *syscall.Ucred) {
	raw, err := conn.SyscallConn()
	if err == nil {
		_ = raw.Control(func(fd uintptr) {
			if found, err := syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED); err == nil {
				peer = found
			}
		})
	}
	return peer
}
