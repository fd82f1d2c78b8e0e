package doctor

import (
	"context"
	"errors"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// ErrPassword matches the error for Hibiscus's refusal of the password.
const ErrPassword = hibiscus.ErrPassword

// Reach connects without sending anything. The fingerprint is empty over plain HTTP.
func Reach(ctx context.Context, language, address string) (fingerprint string, err error) {
	e := probe(language, address, "", "")
	if err := e.connect(); err != nil {
		return "", err
	}
	err = e.checkReachability(ctx).err(language)
	return e.peer.fingerprint, err
}

// SignIn tries the password. Its notes say what the owner must still turn on in Hibiscus.
func SignIn(ctx context.Context, language, address, pin, password string) (notes []string, err error) {
	e := probe(language, address, pin, password)
	if err := e.connect(); err != nil {
		return nil, err
	}
	defer e.client.Close()
	if err := e.checkPassword(ctx).err(language); errors.Is(e.signInErr, ErrPassword) {
		return nil, wrongPassword(language)
	} else if err != nil {
		return nil, err
	}
	e.checkSync(ctx)
	for _, note := range e.stillToTurnOn(ctx) {
		notes = append(notes, note.In(language))
	}
	return notes, nil
}

// wrongPassword is the error in a language.
type wrongPassword string

func (w wrongPassword) Unwrap() error { return ErrPassword }

func (w wrongPassword) Error() string {
	return lang.New("Hibiscus refuses this password.", "Hibiscus lehnt dieses Passwort ab.").In(string(w))
}

func (e *exam) stillToTurnOn(ctx context.Context) (notes []lang.Text) {
	if e.blocked() {
		return []lang.Text{lang.New(
			"A sync is running, so the shared services were not checked. Run doctor afterwards.",
			"Es läuft eine Synchronisierung, daher wurden die freigegebenen Dienste nicht geprüft. Führen Sie danach doctor aus.")}
	}
	if e.page == nil {
		notes = append(notes, lang.New("Let the page /hibiscus/ through your proxy too, to pay.", "Lassen Sie zum Bezahlen auch die Seite /hibiscus/ durch Ihren Proxy."))
	}
	for _, s := range []struct {
		service
		read    func(context.Context) error
		purpose lang.Text
	}{
		{accountService, e.readAccounts, lang.New("for everything", "ohne das geht nichts")},
		{orderService, e.readTodaysOrders, lang.New("to pay", "zum Bezahlen")},
		{bookingService, e.readBookings, lang.New("for transactions, and to see that a bill is already paid", "für Umsätze, und um bezahlte Rechnungen zu erkennen")},
		{batchService, e.readBatches, lang.New("to see that a bill was paid in a batch", "um Rechnungen zu erkennen, die per Sammelüberweisung bezahlt sind")},
		{addressService, e.readAddresses, lang.New("to find payees", "um Empfänger zu finden")},
	} {
		switch err := e.ask(ctx, s.service, s.read); {
		case errors.Is(err, hibiscus.ErrNotShared):
			notes = append(notes, lang.New("Share hibiscus.xmlrpc.%s, %s.", "Geben Sie hibiscus.xmlrpc.%s frei: %s.").With(s.service, s.purpose))
		case e.blocked():
			return append(notes, lang.New(
				"The shared services could not all be checked. Run doctor afterwards.",
				"Nicht alle freigegebenen Dienste ließen sich prüfen. Führen Sie danach doctor aus."))
		}
	}
	return notes
}

func probe(language, address, pin, password string) *exam {
	return &exam{
		Handler: Handler{Upstream: address, Pin: pin, Password: password, Clients: []policy.Client{{Scopes: policy.AllScopes}}},
		names: names{Names: hibiscus.Names{
			URL: lang.New("the address", "der Adresse").In(language), Pin: "the pin", Password: "the password",
		}},
	}
}
