package simulator

import (
	"encoding/base64"
	"image/png"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// answering is a TAN handler in memory.
type answering func(*http.Request) string

func (a answering) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(a(r)))}, nil
}

func tanReply(tan string) string {
	return "<methodResponse><params><param><value><string>" + tan + "</string></value></param></params></methodResponse>"
}

var tanFault = string(faultReply(io.EOF).body)

func (w wire) setTAN(kind TANType) {
	w.equal("error", w.SetTAN(TAN{Type: kind, URL: "http://127.0.0.1:1/tan", User: "hib", Password: "invented"}), nil)
}

func TestEachOrderHasItsOwnTAN(t *testing.T) {
	replies := []string{tanReply(RightTAN), tanReply("000000"), tanReply(RightTAN), tanFault}
	onWire(t, Options{TANTransport: answering(func(*http.Request) (reply string) {
		reply, replies = replies[0], replies[1:]
		return reply
	})}, func(w wire) {
		w.setTAN(TANNormal)
		w.addBills("A", "wrong", "C", "fault", "held up")
		w.expect(logText(w.sync()), "an wrong: Fehlermeldung der Bank: \n9941", "an fault: Fehlermeldung der Bank: \njava.io.IOException", "an held up: Unbekannter Fehler")
		w.equal("paid", w.paid(), "A C")
	})
}

func TestWaitsForTheHandlerForEver(t *testing.T) {
	onWire(t, Options{TANTransport: answering(func(r *http.Request) string { <-r.Context().Done(); return "" })}, func(w wire) {
		w.setTAN(TANChip)
		w.addBills("A")
		w.post()
		w.WaitHeld()
		time.Sleep(30 * 24 * time.Hour)
		w.expect(w.page(), running, "type CHIPTAN")
	})
}

func TestPhotoAndQRTANsComeWithAnImage(t *testing.T) {
	for _, kind := range []TANType{TANPhoto, TANQR} {
		onWire(t, Options{TANTransport: answering(func(r *http.Request) string {
			_, args, _ := decodeCall(must(io.ReadAll(r.Body)))
			data, _ := strings.CutPrefix(asText(args[3]), "data:image/png;base64,")
			if _, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data))); err != nil || args[2] != string(kind) {
				t.Errorf("%s: type %v, %v", kind, args[2], err)
			}
			return tanReply(RightTAN)
		})}, func(w wire) {
			w.setTAN(kind)
			w.addBills("A")
			w.sync()
			w.equal("paid", w.paid(), "A")
		})
	}
}

func TestAnAppApprovalTakesTwoMinutesAnOrderAndPaysLateToo(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.SetBank(BankPush)
		w.addBills("early", "late")
		began := time.Now()
		w.post()
		w.WaitHeld()
		w.ApprovePush()
		w.equal("paid at once", w.paid(), "early")
		w.WaitIdle()
		w.equal("duration", time.Since(began).Round(time.Second), 4*time.Minute)
		w.expect(logText(w.page()), "an late: Fehlermeldung der Bank: \n3956")
		w.equal("open", w.OpenPushes(), 1)
		w.ApprovePush()
		w.equal("paid", w.paid(), "early late")
		w.equal("sent", w.sent(), "early")
	})
}

func TestTheHandlersReturnOnlyEndsTheWaitForTheApp(t *testing.T) {
	for _, reply := range []string{tanReply(""), tanFault} {
		onWire(t, Options{TANTransport: answering(func(*http.Request) string { return reply })}, func(w wire) {
			w.setTAN(TANDecoupled)
			w.SetBankFor("unapproved", BankPush)
			w.addBills("unapproved", "B")
			began := time.Now()
			w.expect(logText(w.sync()), "3956", "!Waiting")
			w.equal("duration", time.Since(began) < time.Second, true)
			w.equal("paid", w.paid(), "B")
		})
	}
}

func TestCallsNoHandlerBeyondLoopback(t *testing.T) {
	for address, want := range map[string]bool{"http://127.0.0.1:8080/x": true, "https://localhost/x": true, "http://[::1]/": true,
		"http://bank.invalid/": false, "http://127.0.0.1@bank.invalid/": false, "127.0.0.1:80": false} {
		if err := New(Options{NoTransactions: true}).SetTAN(TAN{URL: address}); (err == nil) != want {
			t.Errorf("%s: %v", address, err)
		}
	}
}
