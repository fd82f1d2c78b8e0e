package hibiscus

import (
	"encoding/xml"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/kolo/xmlrpc"
)

const replyStart = `<?xml version="1.0" encoding="UTF-8"?><methodResponse xmlns:ex="urn:extensions">`

func replyOf(value string) string {
	return replyStart + "<params><param><value>" + value + "</value></param></params></methodResponse>"
}

func faultOf(words string) string {
	return replyStart + "<fault><value>" + structOf("faultCode", "<i4>0</i4>", "faultString", words) + "</value></fault></methodResponse>"
}

func arrayOf(values ...string) string {
	return "<array><data><value>" + strings.Join(values, "</value><value>") + "</value></data></array>"
}

func structOf(namesAndValues ...string) string {
	members := ""
	for i := 0; i < len(namesAndValues); i += 2 {
		members += "<member><name>" + namesAndValues[i] + "</name><value>" + namesAndValues[i+1] + "</value></member>"
	}
	return "<struct>" + members + "</struct>"
}

func decode(reply string) (any, error) { return decodeReply([]byte(reply)) }

func TestDecodeValues(t *testing.T) {
	for value, want := range map[string]any{
		"":                                   "",
		" two  words ":                       " two  words ",
		"<string>typed</string>":             "typed",
		"\n <string/>\n":                     "",
		"<ex:nil/>":                          nil,
		"<nil/>":                             nil,
		"Söhne &amp; &lt;b&gt; &#8364;":      "Söhne & <b> €",
		"<![CDATA[<b>]]>":                    "<b>",
		"a\x00\x01b\uffff&#1;&#65534;\tc":    "ab\tc",
		"Eis &#55356;&#57192;&#127848;&#33;": "Eis 🍨🍨!",
		"half &#55356; &#9999999;":           "half \ufffd \ufffd",
		"&amp;#1;":                           "&#1;",
		"<array><data/></array>":             []any{},
		"<struct/>":                          map[string]any{},
		arrayOf("a", "<ex:nil/>", ""):        []any{"a", nil, ""},
		structOf("n", "<int>7</int>"):        map[string]any{"n": "7"},
	} {
		if got, err := decode(replyOf(value)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %#v, %v, want %#v", value, got, err, want)
		}
	}
	pretty := "\ufeff" + strings.ReplaceAll(replyOf(arrayOf("a")), "><", ">\r\n  <") + "\n"
	if got, err := decode(pretty); err != nil || !reflect.DeepEqual(got, []any{"a"}) {
		t.Errorf("with a BOM and indentation: got %#v, %v", got, err)
	}
}

func TestDecodeRefusesWhatIsNoWholeReply(t *testing.T) {
	stored := replyOf("<ex:nil/>")
	for _, reply := range []string{
		"",
		"<html><body>Please sign in</body></html>",
		"<methodResponse/>",
		"<methodResponse><params/></methodResponse>",
		"<methodResponse><params><param/></params></methodResponse>",
		"<!DOCTYPE methodResponse>" + stored,
		"warning" + stored,
		stored + "warning",
		stored + stored,
		stored + "</methodResponse>",
		strings.Replace(stored, "</param>", "</param><param><value>no</value></param>", 1),
		strings.Replace(stored, "</params>", "</params><fault/>", 1),
		strings.Replace(stored, "</param></params>", "</params></param>", 1),
		replyOf("no<ex:nil/>"),
		replyOf("<ex:nil/>no"),
		replyOf("<ex:nil>no</ex:nil>"),
		replyOf("<boolean>1</boolean>"),
		replyOf("<i4>7</i4>"),
		replyOf("<base64>AA==</base64>"),
		replyOf("<string><b/></string>"),
		replyOf("<array/>"),
		replyOf("<array><data><b/></data></array>"),
		replyOf("<struct><member><name>a</name></member></struct>"),
		replyOf("&entity;"),
		replyOf(strings.Repeat("<array><data><value>", 9) + strings.Repeat("</value></data></array>", 9)),
		faultOf("<ex:nil/>"),
	} {
		if got, err := decode(reply); !errors.Is(err, ErrNonsense) {
			t.Errorf("%q: got %#v, %v", reply, got, err)
		}
	}
}

func TestDecodeHasLimitsBesideItsSize(t *testing.T) {
	many := func(count int, value string) string {
		return replyOf("<array><data>" + strings.Repeat(value, count) + "</data></array>")
	}
	for name, c := range map[string]struct{ reply, refusal string }{
		"long texts":     {many(3, "<value>"+strings.Repeat("x", maxText-len("value>"))+"</value>"), ""},
		"a longer text":  {replyOf(strings.Repeat("x", maxText)), "limit of 1 MiB"},
		"a longer tag":   {many(1, "<value"+strings.Repeat(` a=""`, maxText/4)+"/>"), "limit of 1 MiB"},
		"the most rows":  {many(maxRows, "<value><struct/></value>"), ""},
		"one more row":   {many(maxRows+1, "<value><struct/></value>"), "limit of 100000 rows"},
		"one more value": {many(maxValues, "<value/>"), "1500000 values"},
		"no UTF-8":       {replyOf("\xef"), "UTF-8"},
	} {
		_, err := decode(c.reply)
		if (err != nil) != (c.refusal != "") || err != nil && (!errors.Is(err, ErrNonsense) || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%s: got %v, want %q", name, err, c.refusal)
		}
	}
}

// Each trap is shown in kolo/xmlrpc too: once it is gone there, so is a reason for decodeReply.
func TestTheTrapsOfKolosDecoder(t *testing.T) {
	t.Run("an empty value ends the reply", func(t *testing.T) {
		reply := replyOf(arrayOf(structOf("a", "", "b", "1"), structOf("a", "2")))
		var kolo []map[string]string
		if err := xmlrpc.Response(reply).Unmarshal(&kolo); err != nil || len(kolo) == 2 && kolo[0]["b"] == "1" {
			t.Errorf("kolo gives %v, %v", kolo, err)
		}
		want := []any{map[string]any{"a": "", "b": "1"}, map[string]any{"a": "2"}}
		if got, err := decode(reply); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
	})
	t.Run("an untyped string does not decode into any", func(t *testing.T) {
		var kolo any
		if err := xmlrpc.Response(replyOf("text")).Unmarshal(&kolo); err == nil {
			t.Errorf("kolo gives %v", kolo)
		}
		if got, err := decode(replyOf("text")); got != "text" {
			t.Errorf("got %v, %v", got, err)
		}
	})
	t.Run("an empty or cut reply passes for stored", func(t *testing.T) {
		cut, _, _ := strings.Cut(replyOf("<ex:nil/>"), "</param>")
		for _, reply := range []string{replyOf(""), cut} {
			var kolo any
			if err := xmlrpc.Response(reply).Unmarshal(&kolo); err != nil || kolo != nil {
				t.Errorf("kolo gives %v, %v", kolo, err)
			}
			wantFailure(t, errorOf(answering(t, reply).CreateOrder(t.Context(), rent)), ErrNonsense, false)
		}
	})
}

func FuzzReply(f *testing.F) {
	for _, seed := range []string{
		replyOf("<ex:nil/>"), replyOf("106"), faultOf("no"), replyOf("a\x01&#55356;&#57192;") + "\n",
		replyOf(arrayOf(structOf("id", "1", "zweck", arrayOf("", "<ex:nil/>")))),
	} {
		f.Add(seed, uint(len(seed)-1))
	}
	f.Fuzz(func(t *testing.T, reply string, cut uint) {
		_, err := decode(reply)
		if _, isFault := errors.AsType[fault](err); err != nil && !isFault {
			if !errors.Is(err, ErrNonsense) || NoEffect(err) {
				t.Fatalf("got %#v", err)
			}
			return
		}
		if err := xml.Unmarshal(legalXML([]byte(reply)), new(struct {
			XMLName xml.Name `xml:"methodResponse"`
		})); err != nil {
			t.Fatalf("a verdict from what is no methodResponse: %v", err)
		}
		end := uint(strings.LastIndex(reply, ">") + 1)
		for _, length := range []uint{cut % end, end - 1} {
			if got, err := decode(reply[:length]); !errors.Is(err, ErrNonsense) {
				t.Fatalf("its first %d bytes give %#v, %v", length, got, err)
			}
		}
	})
}

func TestNoBeginningOfAReplyIsAVerdict(t *testing.T) {
	for _, reply := range []string{replyOf("<ex:nil/>"), replyOf("106"), replyOf("no"), faultOf("no"), replyOf(arrayOf(structOf("id", "1")))} {
		for length := range len(reply) {
			if got, err := decode(reply[:length]); !errors.Is(err, ErrNonsense) {
				t.Errorf("%q gives %#v, %v", reply[:length], got, err)
			}
		}
	}
}

// javaEscaped writes text as Hibiscus does: one reference for each UTF-16 unit.
func javaEscaped(text string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit >= 0x7F || strings.ContainsRune("<>&\r", rune(unit)) {
			fmt.Fprintf(&escaped, "&#%d;", unit)
		} else {
			escaped.WriteByte(byte(unit))
		}
	}
	return escaped.String()
}

func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && !strings.ContainsRune("\t\n\r", r) || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}, text)
}

func FuzzAnyStoredTextIsReadBack(f *testing.F) {
	f.Add("Eis 🍨 </value>\x01 &#1; ]]>\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := decode(replyOf(arrayOf(javaEscaped(text), "next")))
		if want := []any{withoutControls(text), "next"}; err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v, want %q", got, err, want)
		}
	})
}

func BenchmarkDecodeReply(b *testing.B) {
	for _, count := range []int{3, 10_001} {
		rows := make([]string, count)
		for i := range rows {
			rows[i] = structOf("datum", "2026-03-14", "art", "Lastschrift", "valuta", "2026-03-14",
				"empfaenger_konto", "DE10999500000000002002", "primanota", "", "betrag", fmt.Sprintf("-%d,99", i),
				"zweck_raw", arrayOf(fmt.Sprint("SVWZ+Rechnung ", i)), "konto_id", "1", "empfaenger_name", "Sörgel &amp; Co",
				"saldo", "2847.13", "gvcode", "", "endtoendid", "", "id", fmt.Sprint(i+1), "empfaenger_blz", "",
				"customer_ref", "", "zweck", fmt.Sprint("Rechnung ", i), "kommentar", "", "umsatz_typ", "Wohnen")
		}
		reply := []byte(replyOf(arrayOf(rows...)))
		b.Run(fmt.Sprint(count, " rows"), func(b *testing.B) {
			b.SetBytes(int64(len(reply)))
			b.ReportAllocs()
			for b.Loop() {
				must(decodeReply(reply))
			}
		})
	}
}
