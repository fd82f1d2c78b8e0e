package hibiscus

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// fault is the text of an XML-RPC fault.
type fault string

func (f fault) Error() string { return string(f) }

// maxNesting is twice what Hibiscus needs for an array in a struct in an array.
const maxNesting = 8

// These keep the memory for a reply within a few times its size. 64 MiB of
// real transactions are 60,000 rows with 1.2 million values.
const (
	maxRows   = 100_000
	maxValues = 1_500_000
	maxText   = 1 << 20 // from one tag to the next
)

// decodeReply reads a whole XML-RPC reply into nil, string, []any and
// map[string]any, or returns its fault.
//
// kolo/xmlrpc's decoder cannot do this job. It stops without an error at the
// first empty value, which drops fields and rows; it does not decode untyped
// strings into any; and it gives nil, which means "stored", also for an empty
// string and for a reply that was cut short.
func decodeReply(body []byte) (any, error) {
	if !utf8.Valid(body) {
		return nil, nonsense("not an XML-RPC reply in UTF-8")
	}
	if hasOverlongText(body) {
		return nil, nonsense("a text or tag beyond the limit of %d MiB", maxText>>20)
	}
	d := replyDecoder{xml: xml.NewDecoder(bytes.NewReader(legalXML(body)))}
	d.open("methodResponse")
	var value any
	kind := d.child()
	switch kind {
	case "params":
		d.open("param")
		d.open("value")
		value = d.value(0)
		d.close()
	case "fault":
		d.open("value")
		value = d.value(0)
	default:
		d.failed = true
	}
	d.close()
	d.close()
	if d.tooMany() {
		return nil, nonsense("beyond the limit of %d rows or %d values", maxRows, maxValues)
	}
	if d.failed || !d.atEnd() {
		return nil, nonsense("not a complete XML-RPC reply")
	}
	if kind == "params" {
		return value, nil
	}
	members, _ := value.(map[string]any)
	if words, ok := members["faultString"].(string); ok {
		return nil, fault(words)
	}
	return nil, nonsense("a fault without a text")
}

// hasOverlongText looks before encoding/xml does, which has no limit on a text
// or on the attributes of a tag.
func hasOverlongText(body []byte) bool {
	for len(body) > maxText {
		tag := bytes.LastIndexByte(body[:maxText+1], '<')
		if tag < 0 {
			return true
		}
		body = body[tag+1:]
	}
	return false
}

// replyDecoder reads on without effect after the first thing that is out of place.
type replyDecoder struct {
	xml  *xml.Decoder
	text []byte // what stood before the last tag
	// unclosed pairs the tags for RawToken, which allocates far less than Token.
	unclosed []xml.Name
	failed   bool

	rows, values int
}

func (d *replyDecoder) tooMany() bool { return d.rows > maxRows || d.values > maxValues }

// tag reads up to the next tag and gives its name, or "" for a closing one.
func (d *replyDecoder) tag() string {
	d.text = d.text[:0]
	for !d.failed {
		token, err := d.xml.RawToken()
		d.failed = err != nil
		switch token := token.(type) {
		case xml.CharData:
			d.text = append(d.text, token...)
		case xml.StartElement:
			d.unclosed = append(d.unclosed, token.Name)
			return token.Name.Local
		case xml.EndElement:
			last := len(d.unclosed) - 1
			if d.require(last >= 0 && d.unclosed[last] == token.Name); !d.failed {
				d.unclosed = d.unclosed[:last]
			}
			return ""
		case xml.Directive:
			d.failed = true
		}
	}
	return ""
}

// child is tag for places where no text may stand.
func (d *replyDecoder) child() string {
	name := d.tag()
	d.require(len(bytes.TrimSpace(d.text)) == 0)
	return name
}

func (d *replyDecoder) require(ok bool)  { d.failed = d.failed || !ok }
func (d *replyDecoder) open(name string) { d.require(d.child() == name) }
func (d *replyDecoder) close()           { d.open("") }

// content reads the text of an open element, and closes it.
func (d *replyDecoder) content() string {
	d.require(d.tag() == "")
	return string(d.text)
}

// value reads an open <value>, and closes it.
func (d *replyDecoder) value(depth int) (value any) {
	d.values++
	d.require(!d.tooMany())
	kind := d.tag()
	if kind == "" {
		return string(d.text)
	}
	d.require(depth < maxNesting && len(bytes.TrimSpace(d.text)) == 0)
	switch kind {
	case "nil":
		d.close()
	case "string":
		value = d.content()
	case "i4", "i8", "int", "double", "boolean":
		// Hibiscus sends these only as a fault's code. As the whole reply, a
		// false or a number must not pass for an id.
		d.require(depth > 0)
		value = d.content()
	case "array":
		value = d.array(depth)
	case "struct":
		d.rows++
		value = d.members(depth)
	default:
		d.failed = true
	}
	d.close()
	return value
}

func (d *replyDecoder) array(depth int) []any {
	items := []any{}
	d.open("data")
	for name := d.child(); name != ""; name = d.child() {
		d.require(name == "value")
		items = append(items, d.value(depth+1))
	}
	d.close()
	return items
}

func (d *replyDecoder) members(depth int) map[string]any {
	members := map[string]any{}
	for name := d.child(); name != ""; name = d.child() {
		d.require(name == "member")
		d.open("name")
		key := d.content()
		d.open("value")
		members[key] = d.value(depth + 1)
		d.close()
	}
	return members
}

func (d *replyDecoder) atEnd() bool {
	for {
		token, err := d.xml.RawToken()
		if text, ok := token.(xml.CharData); !ok || len(bytes.TrimSpace(text)) > 0 {
			return errors.Is(err, io.EOF)
		}
	}
}

// suspectReferences finds those that may be control characters or surrogates.
var suspectReferences = regexp.MustCompile(`(?:&#(?:\d\d?|\d{5,7});)+`)

// legalXML mends what Hibiscus writes and XML forbids. It drops control
// characters, raw or as references, and joins the two surrogate references of
// an emoji. It copies body only if there may be something to mend.
func legalXML(body []byte) []byte {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	const startOfFFFF = 0xEF
	if slices.ContainsFunc(body, func(b byte) bool { return b == startOfFFFF || !legalInXML(rune(b)) }) {
		body = bytes.Map(func(r rune) rune {
			if !legalInXML(r) {
				return -1
			}
			return r
		}, body)
	}
	if suspectReferences.Match(body) {
		body = suspectReferences.ReplaceAllFunc(body, legalReferences)
	}
	return body
}

func legalReferences(run []byte) (mended []byte) {
	var units []uint16
	for digits := range bytes.SplitSeq(run[2:len(run)-1], []byte(";&#")) {
		code, _ := strconv.Atoi(string(digits))
		if code > 0xFFFF {
			units = utf16.AppendRune(units, rune(code))
		} else {
			units = append(units, uint16(code))
		}
	}
	for _, r := range utf16.Decode(units) {
		if legalInXML(r) {
			mended = append(strconv.AppendInt(append(mended, "&#"...), int64(r), 10), ';')
		}
	}
	return mended
}

func legalInXML(r rune) bool {
	return r >= ' ' && r != 0xFFFE && r != 0xFFFF || r == '\t' || r == '\n' || r == '\r'
}
