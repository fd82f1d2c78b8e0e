package simulator

import (
	"fmt"
	"net/http"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	xmlType      = "text/xml"
	responseHead = `<?xml version="1.0" encoding="UTF-8"?><methodResponse xmlns:ex="` + extensions + `">`
	nilValue     = "<ex:nil/>"
)

// encoder writes the one value of a reply.
type encoder struct {
	body []byte
	odd  map[string]string // what replaces members of the row at hand
}

func (e *encoder) raw(markup string) {
	if e.body == nil {
		e.body = []byte(responseHead + "<params><param><value>")
	}
	e.body = append(e.body, markup...)
}

// text leaves control characters raw and splits an emoji into two references,
// neither of which is well-formed XML.
func (e *encoder) text(text string) {
	e.raw("")
	for _, r := range text {
		switch {
		case r == '&':
			e.raw("&amp;")
		case r == '<':
			e.raw("&lt;")
		case r == '>':
			e.raw("&gt;")
		case r == '\r' || r > 0xFFFF:
			e.body = appendReference(e.body, r)
		default:
			e.body = utf8.AppendRune(e.body, r)
		}
	}
}

func appendReference(to []byte, r rune) []byte {
	for _, unit := range utf16.AppendRune(nil, r) {
		to = fmt.Appendf(to, "&#%d;", unit)
	}
	return to
}

// members takes names and values in turn.
func (e *encoder) members(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		e.raw("<member><name>")
		e.raw(pairs[i])
		e.raw("</name><value>")
		if raw, odd := e.odd[pairs[i]]; odd {
			e.text(raw)
		} else {
			e.text(pairs[i+1])
		}
		e.raw("</value></member>")
	}
}

// lines writes a member that is an array; with no lines it holds one nil.
func (e *encoder) lines(name string, lines []string) {
	e.raw("<member><name>" + name + "</name><value><array><data>")
	if len(lines) == 0 {
		e.raw("<value>" + nilValue + "</value>")
	}
	for _, line := range lines {
		e.raw("<value>")
		e.text(line)
		e.raw("</value>")
	}
	e.raw("</data></array></value></member>")
}

func (e *encoder) reply() reply {
	e.raw("</value></param></params></methodResponse>")
	return reply{status: http.StatusOK, contentType: xmlType, body: e.body}
}

func faultReply(err error) reply {
	e := encoder{body: []byte(responseHead + "<fault><value><struct><member><name>faultCode</name><value><i4>0</i4></value></member>")}
	e.members("faultString", err.Error())
	e.raw("</struct></value></fault></methodResponse>")
	return reply{status: http.StatusOK, contentType: xmlType, body: e.body}
}
