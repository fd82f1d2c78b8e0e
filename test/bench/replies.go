package main

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
)

// oddReply is an answer that the simulator would never give, and what the tool must make of it.
type oddReply struct {
	check string
	send  http.HandlerFunc
	want  string
}

// sized sends a filled reply with its Content-Length.
func sized(size int, head, unit, tail string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		body := filled(size, head, unit, tail)
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = io.WriteString(w, body) // the server may hang up
	}
}

// chunked sends a filled reply without.
func chunked(size int, head, unit, tail string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, filled(size, head, unit, tail)) }
}

func neverEnding(head, unit string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, endless(head, unit)) }
}

func trickle(w http.ResponseWriter, r *http.Request) {
	for r.Context().Err() == nil {
		_, _ = io.WriteString(w, " ")
		_ = http.NewResponseController(w).Flush()
		time.Sleep(100 * time.Millisecond)
	}
}

func checkStatusPageLimit(b *bench) error {
	const head, row, tail = "<h2>Status</h2><h2>System-Log</h2><table>", `<tr class="INFO"><td></td><td></td><td></td></tr>`, "</table>"
	return errors.Join(
		b.tryReplies("synchronize", smallCaps,
			oddReply{"A status page of 2 MiB, all empty log rows, is read", sized(2*mib, head, row, tail), `"running":false`},
			oddReply{"A status page of 2 MiB and a byte is refused", sized(2*mib+1, head, " ", tail), "limit of 2 MiB"},
			oddReply{"An endless chunked status page is refused", neverEnding(head, row), "limit of 2 MiB"}),
		b.tryReplies("synchronize", caps{5*time.Second + grace, smallCaps.memory},
			oddReply{"A status page that trickles is given up after 5 s", trickle, timedOut}))
}

func checkReplyLimit(b *bench) error {
	const (
		limit    = 64 * mib
		list     = "<methodResponse><params><param><value><array><data>"
		listEnd  = "</data></array></value></param></params></methodResponse>"
		account  = "<value><struct><member><name>id</name><value>1</value></member>"
		rowEnd   = "</struct></value>"
		label    = list + account + "<member><name>bezeichnung</name><value>"
		labelEnd = "</value></member>" + rowEnd + listEnd
	)
	wideAccount := account
	for i := range 1_000 {
		wideAccount += "<member><name>" + strconv.Itoa(i) + "</name><value/></member>"
	}
	saying := func(text string) string {
		return account + "<member><name>kommentar</name><value>" + text + "</value></member>" + rowEnd
	}
	const tooMany, tooLong, tooMuch = "rows or", "text or tag beyond", "rows for this result"
	return b.tryReplies("get_balance", caps{20*time.Second + grace, 512 * mib},
		oddReply{"An XML-RPC reply of 64 MiB and a byte is refused", sized(limit+1, list, account+rowEnd, listEnd), "limit of 64 MiB"},
		oddReply{"An endless chunked reply is refused", neverEnding(list, account+rowEnd), "limit of 64 MiB"},
		oddReply{"64 MiB, chunked: an account and comments, is read", chunked(limit, list+account+rowEnd, "<!-- padding -->", listEnd), `"count":1`},
		oddReply{"64 MiB, well-formed: empty values", sized(limit, list, "<value/>", listEnd), tooMany},
		oddReply{"64 MiB, well-formed: accounts with only an id", sized(limit, list, account+rowEnd, listEnd), tooMany},
		oddReply{"64 MiB, well-formed: accounts with 1,000 fields", sized(limit, list, wideAccount+rowEnd, listEnd), tooMany},
		oddReply{"64 MiB, well-formed: text that JSON escapes", sized(limit, list, saying(strings.Repeat(`"`, 1_000)), listEnd), tooMuch},
		oddReply{"64 MiB, well-formed: one text", sized(limit, label, "x", labelEnd), tooLong},
		oddReply{"64 MiB: control characters, raw and as references", chunked(limit, list, saying(strings.Repeat("\x01&#1;text", 1_000)), listEnd), tooMuch},
		oddReply{"64 MiB: attributes of one tag", sized(limit, list+"<value", ` a=""`, "/>"+listEnd), tooLong},
		oddReply{"64 MiB: bytes that are not UTF-8", sized(limit, list, saying(strings.Repeat("\xef", 1_000)), listEnd), "UTF-8"},
		oddReply{"64 MiB: arrays in arrays", sized(limit, list, "<value><array><data>", ""), "not a complete XML-RPC reply"},
	)
}

// tryReplies gives each reply to a fresh process, so that the peak is its own.
func (b *bench) tryReplies(tool string, limit caps, replies ...oddReply) error {
	var failures []error
	for _, odd := range replies {
		failures = append(failures, b.tryReply(tool, limit, odd))
	}
	return errors.Join(failures...)
}

func (b *bench) tryReply(tool string, limit caps, odd oddReply) error {
	hibiscus := httptest.NewServer(odd.send)
	defer hibiscus.Close()
	// A gateway lets the client in without asking Hibiscus.
	s, err := b.serve(hibiscus.URL, settings.EnvGateway+"="+password, settings.EnvPassword+"=unused")
	if err != nil {
		return err
	}
	defer s.stop()
	c, err := s.open(newLine())
	if err != nil {
		return err
	}
	defer c.close()
	return s.within(limit, odd.check, func() error {
		_, err := c.expect(tool, "{}", odd.want)
		return err
	})
}
