package simulator

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// TANType is how the bank wants an order confirmed, in the word that a TAN handler gets.
type TANType string

// The types.
const (
	TANNormal    TANType = "NORMAL"    // typed from an SMS
	TANChip      TANType = "CHIPTAN"   // with a flicker code
	TANPhoto     TANType = "PHOTOTAN"  // with an image
	TANQR        TANType = "QRTAN"     // with an image
	TANDecoupled TANType = "DECOUPLED" // approved in the bank's app
)

// RightTAN is the one TAN that the bank takes.
const RightTAN = "123456"

// TAN is how each order is confirmed. The zero value is a bank that asks only
// where its behaviour needs it.
type TAN struct {
	// Type makes the bank ask for every order. Under TANDecoupled the owner
	// approves at once, unless the bank's behaviour is one of the push kinds.
	Type TANType `json:"type"`
	// URL is the XML-RPC TAN handler, on loopback. It also gets app approvals,
	// as with tan.decoupled.tanhandler=true. Without it a typed TAN fails, and
	// Hibiscus sleeps for an app approval.
	URL      string `json:"url"`
	User     string `json:"user"`
	Password string `json:"password"`
	// Text and Payload replace what the bank would send.
	Text    string `json:"text"`
	Payload string `json:"payload"`
	// Wait is that sleep. The default is 120 s.
	Wait time.Duration `json:"-"`
}

// push is an order that the bank holds until it is approved in the app.
type push struct {
	payments []Payment
	approved chan struct{}
}

// SetTAN applies to every sync that starts from now on.
func (s *Simulator) SetTAN(tan TAN) error {
	if types := []TANType{TANNormal, TANChip, TANPhoto, TANQR, TANDecoupled}; tan.Type != "" && !slices.Contains(types, tan.Type) {
		return fmt.Errorf("the TAN type %q is not one of %v", tan.Type, types)
	}
	if tan.URL != "" && !onLoopback(tan.URL) {
		return fmt.Errorf("the simulator calls a TAN handler on loopback, such as http://127.0.0.1:8080/hibiscus-tan, not %q", tan.URL)
	}
	defer s.lock()()
	s.tan = tan
	return nil
}

// ApprovePush approves in the bank's app every order that waits there, and the
// bank pays them at once, even if Hibiscus has given up on them.
func (s *Simulator) ApprovePush() {
	defer s.lock()()
	for _, p := range s.pushes {
		s.pay(p.payments...)
		close(p.approved)
	}
	s.pushes = nil
	if s.run != nil {
		s.run.approved = true
	}
}

// OpenPushes counts the orders that wait in the bank's app.
func (s *Simulator) OpenPushes() int {
	defer s.lock()()
	return len(s.pushes)
}

func (d *dialog) tanType(t *turn) TANType {
	switch t.bank {
	case BankPush, BankPushWaiting, BankPushLate, BankPushDenied:
		return TANDecoupled
	case BankMissingTAN, BankFailedTAN, BankWrongTAN:
		if d.tan.Type == "" || d.tan.Type == TANDecoupled {
			return TANNormal
		}
	}
	return d.tan.Type
}

// enterTAN reports whether the bank took the TAN.
func (d *dialog) enterTAN(t *turn) bool {
	var tan string
	d.prepare(tanStep)
	signed := d.message("CustomMsg", func() bool {
		switch tan = d.askHandler(t); {
		case t.bank == BankMissingTAN:
			d.log(info(callback, "mark job as tan cancelled: "+t.record()))
			d.breakOff(t, d.s.tr("Fehler beim Erstellen der digitalen Signatur"), hbciException+d.s.tr("TAN muss mindestens ein Zeichen lang sein"))
			t.answer.cancelled = true
		case t.bank == BankFailedTAN || tan == "" && (t.bank != BankWrongTAN || d.tan.URL != ""):
			// Hibiscus then asks on its console, which is closed.
			d.breakOff(t, "*** error while signing"+causedBy+hbciException+"*** signing failed"+causedBy+hbciException+
				d.s.tr("Fehler in Callback-Routine aufgetreten"), "java.io.IOException: Stream closed")
		default:
			d.log(info(callback, "got TAN message response, using TAN"))
		}
		return !d.broken
	})
	if signed && (tan != RightTAN || t.bank == BankWrongTAN) {
		d.reject(t, "9941", "TAN ungültig.", tanStep)
		return false
	}
	return signed
}

// awaitApp reports whether the order is approved and the bank has yet to decide on it.
func (d *dialog) awaitApp(t *turn) bool {
	var open *push
	if t.bank == BankPush || t.bank == BankPushLate || t.bank == BankPushWaiting && (!d.approved || d.tan.URL != "") {
		open = &push{t.payments, make(chan struct{})}
		d.s.pushes = append(d.s.pushes, open)
	}
	d.prepare(tanStep)
	d.message("CustomMsg", func() bool {
		if d.tan.URL == "" {
			d.sleepForApp(t, open)
		} else { // even a fault only ends the wait
			d.askHandler(t)
			d.log(info(callback, "got decoupled TAN message response, continuing process"))
		}
		return true
	})
	switch {
	case t.bank == BankPushDenied:
		d.reject(t, "9941", "Freigabe abgelehnt.", tanStep)
	case open == nil:
		return true
	case isClosed(open.approved):
		t.answer = accepted
	default:
		t.answer = answer{code: "3956", text: "Starke Kundenauthentifizierung noch ausstehend."}
	}
	return false
}

func (d *dialog) sleepForApp(t *turn, open *push) {
	wait := cmp.Or(d.tan.Wait, 120*time.Second)
	words := fmt.Sprint(wait.Milliseconds(), "ms for PushTAN decoupled confirmation from other device")
	d.log(info(callback, "Waiting "+words))
	d.tell(t.step(Waits))
	switch t.bank {
	case BankPushLate, BankPushDenied:
	case BankPushWaiting:
		if open != nil {
			d.await(open.approved)
		}
	default:
		over := make(chan struct{})
		defer time.AfterFunc(wait, func() { close(over) }).Stop()
		d.await(over)
	}
	d.log(info(callback, "Waited "+words+". Continuing process"))
}
