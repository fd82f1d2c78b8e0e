package mcpcore

import (
	"errors"
	"net/http"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
)

// otherStorage has another name than the rig's.
type otherStorage struct{ storagetest.Memory }

func TestAStorageThatHasFilledUpStopsNoRevocation(t *testing.T) {
	p := newPhoneRig(t, newRigWithoutHibiscus(t, withApps()))
	p.storage.Fail(storagetest.ReadOnly)
	config := withApps()
	config.Upstream, config.Storage, config.Clients[0].Tokens = p.handler.config.Upstream, p.storage, []TokenHash{HashToken("new")}
	reloaded, err := New(config, p.handler.state)
	if err != nil {
		t.Fatal(err)
	}
	defer reloaded.Stop()
	reloaded.Start()
	p.HTTP = &http.Client{Transport: inProcess{reloaded}}
	for bearer, want := range map[string]int{"static": http.StatusUnauthorized, "new": http.StatusOK, p.app.AccessToken: http.StatusOK} {
		if got := p.As(bearer).Initialize().Status; got != want {
			t.Errorf("%.6s: HTTP %d, want %d", bearer, got, want)
		}
	}
}

func TestAConfigWithAnotherStorageThatFailsEndsNoGrant(t *testing.T) {
	p := newPhoneRig(t, newRigWithoutHibiscus(t, withApps()))
	config, other := p.handler.config, new(otherStorage)
	other.Fail(storagetest.ReadOnly)
	config.Storage = other
	if _, err := New(config, p.handler.state); !errors.Is(err, ErrStorage) {
		t.Errorf("got %v", err)
	}
	if status, err := p.Initialize().Status, p.app.Refresh(); status != http.StatusOK || err != nil {
		t.Errorf("HTTP %d, and the refresh gives %v", status, err)
	}
}
