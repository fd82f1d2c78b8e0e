package doctor

import (
	"context"
	"errors"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// ErrPassword is Hibiscus's refusal of the password.
var ErrPassword = errors.New("Hibiscus refuses this password.")

// Reach connects without sending anything. The fingerprint is empty over plain HTTP.
func Reach(ctx context.Context, address string) (fingerprint string, err error) {
	e := probe(address, "", "")
	if err := e.connect(); err != nil {
		return "", err
	}
	err = e.checkReachability(ctx).err()
	return e.peer.fingerprint, err
}

// SignIn tries the password. Its notes say what the owner must still turn on in Hibiscus.
func SignIn(ctx context.Context, address, pin, password string) (notes []string, err error) {
	e := probe(address, pin, password)
	if err := e.connect(); err != nil {
		return nil, err
	}
	defer e.client.Close()
	if err := e.checkPassword(ctx).err(); errors.Is(e.signInErr, hibiscus.ErrPassword) {
		return nil, ErrPassword
	} else if err != nil {
		return nil, err
	}
	if e.page == nil {
		notes = append(notes, "Let the page /hibiscus/ through your proxy too, to pay.")
	}
	if e.checkSync(ctx); e.blocker != "" {
		return []string{"A sync is running, so the shared services were not checked. Run doctor afterwards."}, nil
	}
	for _, service := range []struct {
		name, purpose string
		read          func(context.Context) error
	}{
		{"konto", "for everything", e.readAccounts},
		{"sepaueberweisung", "to pay", e.readTodaysOrders},
		{"umsatz", "for transactions, and to see that a bill is already paid", e.readBookings},
		{"sepasammelueberweisung", "to see that a bill was paid in a batch", e.readBatches},
		{"address", "to find payees", e.readAddresses},
	} {
		switch err := e.ask(ctx, service.read); {
		case errors.Is(err, hibiscus.ErrNotShared):
			notes = append(notes, "Share hibiscus.xmlrpc."+service.name+", "+service.purpose+".")
		case e.blocker != "":
			return append(notes, "The shared services could not all be checked. Run doctor afterwards."), nil
		}
	}
	return notes, nil
}

func probe(address, pin, password string) *exam {
	return &exam{
		Handler: Handler{Upstream: address, Pin: pin, Password: password, Clients: []policy.Client{{Scopes: policy.AllScopes}}},
		names:   names{Names: hibiscus.Names{URL: "the address", Pin: "the pin", Password: "the password"}},
	}
}
