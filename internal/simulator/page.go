package simulator

import (
	"fmt"
	"io"
	"net/http"
	"slices"
)

func (s *Simulator) servePage(w http.ResponseWriter, r *http.Request) {
	endpoint := Page
	if r.FormValue("action") == "execute" {
		endpoint = SyncPost
	}
	_, _ = io.Copy(io.Discard, r.Body) // only then does net/http notice a client that leaves
	s.mu.Lock()
	if endpoint == SyncPost {
		s.stats.SyncPosts++
	} else {
		s.stats.PageGets++
	}
	s.joinSession(w, r, "/hibiscus")
	s.mu.Unlock()
	s.callHook(endpoint)
	s.answer(w, r, endpoint, func() reply {
		if endpoint == SyncPost {
			s.startSync(executeService)
		}
		return reply{status: http.StatusOK, body: s.renderPage()}
	})
}

const pageHead = `<!DOCTYPE html>
<html>
<head>
<title>Hibiscus Management Console (simulated)</title>
<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-1">
</head>
<body>
<div>
<h1>Hibiscus Management Console</h1>
`

func (s *Simulator) renderPage() []byte {
	page := make(latin1, 0, 2048+300*len(s.log))
	page.raw(pageHead, `<table><tr>
<td>
<h2>Anstehende HBCI-Aufträge</h2>
<table class="data">
<tr><th>Bezeichnung</th></tr>
`)
	for _, job := range s.jobs() { // names are not escaped
		if job.Class != statementJob {
			job.Name = "<b>" + job.Name + "</b>"
		}
		page.raw("<tr><td>", job.Name, "</td></tr>\n")
	}
	page.raw("</table>\n</td>\n<td>\n<h2>Status</h2>\n", `<div class="note">Server-Version: `, s.version(), "</div>\n")
	if s.run != nil && !s.run.finishing {
		page.raw(`<div class="note"><b>Synchronisierung läuft...</b></div>`)
	} else {
		if next := s.nextSync(); next.IsZero() {
			page.raw(`<div class="note">Scheduler-Service gestoppt [<a href="?action=start">Service starten</a>]</div>`)
		} else {
			page.raw(`<div class="note">Nächste Synchronisierung: `, next.Format(germanMinute), "</div>\n")
		}
		page.raw(`<form method="post"><div class="note"><input type="hidden" name="action" value="execute">`,
			`<button>Synchronisierung jetzt manuell starten</button></div></form>`)
	}
	page.raw(`
<h2>Aufgaben</h2>
<ul class="navi"><li>Konten verwalten...</li></ul>
</td>
</tr></table>
<div>
<h2>System-Log</h2>
<div>
<table class="data">
<tr><th>Datum</th><th>Quelle</th><th>Text</th></tr>
`)
	for _, row := range slices.Backward(s.log) {
		page.raw(`<tr onmouseover="" class="`, row.Level, "\">\n  <td style=\"white-space:nowrap\">")
		page = row.Time.AppendFormat(page, germanStamp)
		page.raw("</td>\n  <td><pre>")
		page = appendEscaped(page, row.Source)
		page.raw("</pre></td>\n  <td><pre>")
		page = appendEscaped(page, row.Message)
		page.raw("</pre></td>\n</tr>\n")
	}
	page.raw("</table>\n</div>\n</div>\n")
	s.endPage(&page)
	return page
}

func (s *Simulator) endPage(page *latin1) {
	if s.banner.Message != "" {
		kind := 0
		if s.banner.Level == "ERROR" {
			kind = 1
		}
		page.raw(fmt.Sprintf(`<div class="message"><span class="type-%d">%s</span></div>`, kind, s.banner.Message))
	}
	page.raw("\n</div>\n</body>\n</html>\n")
}

// latin1 is text in ISO-8859-1.
type latin1 []byte

func (l *latin1) raw(parts ...string) {
	for _, part := range parts {
		for _, r := range part {
			if r > 0xFF {
				r = '?'
			}
			*l = append(*l, byte(r))
		}
	}
}

var entities = [0x7F]string{'<': "&lt;", '>': "&gt;", '&': "&amp;", '"': "&quot;", '\'': "&apos;"}

// appendEscaped writes log text as Jameica does, on the page and in JSON alike.
func appendEscaped(to []byte, text string) []byte {
	for _, r := range text {
		switch {
		case int(r) >= len(entities):
			to = appendReference(to, r)
		case entities[r] != "":
			to = append(to, entities[r]...)
		default:
			to = append(to, byte(r))
		}
	}
	return to
}
