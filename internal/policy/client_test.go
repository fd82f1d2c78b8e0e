package policy

import (
	"encoding/hex"
	"strings"
	"testing"
)

func TestParseScope(t *testing.T) {
	for text, want := range map[string]Scope{"balance": Balance, "Transactions": Transactions, "TRANSFER": Transfer, "sync": Sync} {
		if got, err := ParseScope(text); got != want || err != nil {
			t.Errorf("%q is %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "transfers", "balance,transfer", strings.Repeat("x", 1000)} {
		_, err := ParseScope(text)
		if err == nil || !strings.Contains(err.Error(), "choose from balance") || len(err.Error()) > 150 {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

func TestHashIsWhatSha256sumPrints(t *testing.T) {
	hash := Hash("abc")
	if got := hex.EncodeToString(hash[:]); got != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Error(got)
	}
}

func TestAClient(t *testing.T) {
	const lastDay = 1_020_000
	client := &Client{Name: "household", Tokens: []TokenHash{Hash("old"), Hash("new")}, Expires: lastDay, Scopes: []Scope{Balance}}
	for claim, holds := range map[string]bool{
		"holds its old token":         client.Holds(Hash("old")),
		"holds its new token":         client.Holds(Hash("new")),
		"holds no other":              !client.Holds(Hash("New")) && !client.Holds(Hash("")) && !client.Holds(TokenHash{}),
		"has its scope alone":         client.Has(Balance) && !client.Has(Transfer),
		"works on its last day":       !client.Expired(lastDay),
		"has expired the day after":   client.Expired(lastDay + 1),
		"never expires without a day": !new(Client).Expired(lastDay),
		"is named":                    client.Named(),
		"unlike the built-in two":     !(&Client{Name: "gateway"}).Named() && !(&Client{Name: "passthrough"}).Named(),
	} {
		if !holds {
			t.Errorf("not true: a client %s", claim)
		}
	}
}
